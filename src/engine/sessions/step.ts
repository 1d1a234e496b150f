// What a conversation leaves out of one step: its edits' lines, and a command's whole text and output.
import { idOfStep, messageEdit, type RecordedWork, stepsIn } from '../../model/conversation/with-work.ts'
import { LIMITS } from '../../model/limits.ts'
import { plainOutput } from '../../model/search/literal.ts'
import { maskLines } from '../../model/secrets.ts'
import type { Step } from '../../model/session.ts'
import type { CommandRecord } from '../../model/work/records.ts'
import { printsSecrets, storableCommand } from '../../model/work/secret-files.ts'
import { type Run, runsIn } from '../search/output/call.ts'
import { type OutputFile, outputFilesOf } from '../search/output/files.ts'
import type { Store } from '../store/store.ts'

type Ran = Omit<Step, 'edits'>

const NO_COMMAND: Ran = { command: null, output: null, omitted: 0, whyNoOutput: null }

/** Null when the session has no such step. The store is read before it returns, and the transcript afterwards. */
export function stepOf(store: Store, session: number, work: RecordedWork, id: string): () => Promise<Step | null> {
  const step = stepsIn(work).find((each) => idOfStep(each) === id)
  if (!step) return async () => null
  const { record } = step
  const edits = step.edits.map((edit) => messageEdit(edit, true))
  if (record.type === 'edit') return async () => ({ edits, ...NO_COMMAND })
  const agent = work.agentOf(record)
  const files = outputFilesOf(store, session).filter((file) => file.agent === agent)
  return async () => ({ edits, ...(await ranIn(files, record)) })
}

async function ranIn(files: OutputFile[], record: CommandRecord): Promise<Ran> {
  let [wasRead, hasFailed] = [false, false]
  const runs: Run[] = []
  for (const { job } of files) {
    const read = job && (await runsIn(job, record))
    if (!read) continue
    wasRead ||= !read.isGone && !read.error
    hasFailed ||= read.error !== undefined
    runs.push(...read.runs)
    if (nearest(runs, record)?.output) break
  }
  const run = nearest(runs, record)
  if (run) return shown(run)
  const isGone = files.length > 0 && (!wasRead || files.some(({ isCut }) => isCut))
  const whyNoOutput = hasFailed ? 'unreadable' : isGone ? 'gone' : 'unrecorded'
  return { ...NO_COMMAND, command: record.command ?? null, whyNoOutput }
}

/** Of copies of one run, that which has output. */
function nearest(runs: Run[], record: CommandRecord): Run | undefined {
  const distance = ({ at = record.at }: Run): number => Math.abs(at - record.at)
  return runs.toSorted((a, b) => distance(a) - distance(b) || b.output.length - a.output.length)[0]
}

function shown(run: Run): Ran {
  const command = storableCommand(run.command, LIMITS.editChars)
  if (printsSecrets(run.command)) return { ...NO_COMMAND, command, whyNoOutput: 'withheld' }
  // Masked before it is cut, since a secret may be known only by its neighbours.
  const text = maskLines(plainOutput(run.output)).replace(/^\n+/, '').trimEnd()
  if (!text) return { ...NO_COMMAND, command, whyNoOutput: 'unrecorded' }
  const omitted = Math.max(0, text.length - LIMITS.shownOutputChars)
  const half = LIMITS.shownOutputChars / 2
  const output = omitted > 0 ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text
  return { command, output: output.toWellFormed(), omitted, whyNoOutput: null }
}
