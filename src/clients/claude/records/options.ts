// What a transcript says of how its session runs. Most rows repeat it, so only a change is emitted.
import { type Json, object, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storableOptions } from '../../../model/options.ts'
import type { Say } from '../../client.ts'
import { textOf } from '../../shared/records.ts'
import type { ParserState } from './state.ts'

const MODEL_COMMAND = /^<command-name>\/model<.*<command-args>([^<]*)</s
const MODEL_SET = '<local-command-stdout>Set model to '
const EFFORT_SET = /^<local-command-stdout>Set effort level to ([a-z]+)/
// biome-ignore lint/suspicious/noControlCharactersInRegex: the folder is in bold
const FOLDER_ADDED = /^<local-command-stdout>Added (?:\x1b\[1m|`)?(.+?)(?:\x1b\[22m|`)? as a working directory/

export function readOptions(row: Json, state: ParserState, say: Say): void {
  if (row.type === 'assistant') {
    const { model } = object(row.message)
    if (model === '<synthetic>') return
    note('model', row.requestedModel ?? model, state, say)
    note('effort', row.effort, state, say)
    if (state.pickedModel) note('pickedModel', '', state, say)
  } else if (row.type === 'attachment') {
    const { type, snapshot } = object(row.attachment)
    const folders = type === 'environment' && object(snapshot).additionalWorkingDirectories
    if (!Array.isArray(folders)) return
    state.addedFolders = undefined
    say({ type: 'options', options: { folders: folders.flatMap((each) => string(each) ?? []), addedFolders: [] } })
  } else if (row.permissionMode !== undefined) note('mode', row.permissionMode, state, say)
  else if (row.type === 'user') readCommand(textOf(object(row.message).content), state, say)
  else if (row.subtype === 'local_command') readCommand(string(row.content) ?? '', state, say)
}

/** A command's effect shows in no other row until the next turn. */
function readCommand(text: string, state: ParserState, say: Say): void {
  if (text.startsWith('<command-name>')) state.askedModel = wordIn(MODEL_COMMAND.exec(text)?.[1])
  if (!text.startsWith('<local-command-stdout>')) return
  if (text.startsWith(MODEL_SET)) note('pickedModel', state.askedModel ?? '', state, say)
  const effort = EFFORT_SET.exec(text)?.[1]
  if (effort !== 'auto') note('effort', effort, state, say)
  const folder = FOLDER_ADDED.exec(text)?.[1]
  if (!folder) return
  const { addedFolders } = storableOptions({ addedFolders: [...(state.addedFolders ?? []), folder] })
  if (!addedFolders) return
  state.addedFolders = addedFolders
  say({ type: 'options', options: { addedFolders } })
}

function wordIn(value: string | undefined): string | undefined {
  return value && value.length <= LIMITS.idChars ? storableOptions({ word: [value] }).word?.[0] : undefined
}

/** An empty value takes the option back. */
function note(name: 'model' | 'pickedModel' | 'effort' | 'mode', value: unknown, state: ParserState, say: Say): void {
  if (typeof value !== 'string' || value === (state[name] ?? '')) return
  const word = wordIn(value)
  state[name] = word
  say({ type: 'options', options: { [name]: word ? [word] : [] } })
}
