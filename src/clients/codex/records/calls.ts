// Tool calls, and the commands and edits that come of them.
import { string } from '../../../core/json.ts'
import { LIMITS } from '../../../core/limits.ts'
import { storable } from '../../../core/storable.ts'
import type { Handler, Reading } from './reading.ts'
import { changedFiles, commandText, describeCall, patchedFiles } from './tools.ts'

const PATCH_APPLIED = 'Success. Updated the following files'
const NOT_RUN = /^(aborted|.{0,40}rejected by user)/i

export const callStarted: Handler = (payload, reading, say) => {
  const id = string(payload.call_id)
  // A call that is written after its turn was interrupted must not start that turn again.
  if (!id || reading.ended) return
  const { name, detail, asks, todos, command } = describeCall(payload)
  say({ type: 'toolStarted', id, name, detail, ...(asks && { asks }) })
  if (todos) say({ type: 'todos', todos })
  if (reading.recordsEffects) return

  const files = patchedFiles((payload.name === 'apply_patch' ? string(payload.input) : command) ?? '')
  if (!command && files.length === 0) return
  const intent = { id, files, command: files.length > 0 ? undefined : storable(command ?? '', LIMITS.commandChars) }
  reading.intents = [...(reading.intents ?? []).filter((each) => each.id !== id), intent].slice(-LIMITS.openTools)
}

export const callEnded: Handler = (payload, reading, say) => {
  const id = string(payload.call_id)
  if (!id) return
  const intent = reading.intents?.find((each) => each.id === id)
  if (intent) {
    reading.intents = reading.intents?.filter((each) => each !== intent)
    const output = string(payload.output) ?? ''
    if (intent.command && !NOT_RUN.test(output)) say({ type: 'commandRun', command: intent.command })
    if (output.includes(PATCH_APPLIED)) for (const path of intent.files) say({ type: 'fileWritten', path })
  }
  // In code mode a command does not bear its call's id, so a failure goes to the next result.
  say({ type: 'toolEnded', id, failed: reading.toolFailed === true })
  reading.toolFailed = false
}

export const commandEnded: Handler = ({ command, status }, reading, say) => {
  noteEffect(reading, status !== 'failed' && status !== 'declined')
  const text = status !== 'declined' && commandText(command)
  if (text) say({ type: 'commandRun', command: text })
}

export const patchEnded: Handler = ({ changes, status, success }, reading, say) => {
  const isApplied = status === 'completed' || success === true
  noteEffect(reading, isApplied)
  if (isApplied) for (const path of changedFiles(changes)) say({ type: 'fileWritten', path })
}

function noteEffect(reading: Reading, succeeded: boolean): void {
  reading.recordsEffects = true
  reading.intents = undefined
  if (!succeeded) reading.toolFailed = true
}
