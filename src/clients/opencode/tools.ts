// What a call means. Version 2 renamed some tools and their arguments, and its copies of older sessions have the old names.
import { type SessionEvent, todoStatus, type WaitReason } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'

const SHELLS = ['bash', 'shell']
const EDITORS = ['edit', 'multiedit', 'write']
const PATCHERS = ['apply_patch', 'patch']

const REFUSAL =
  /^(?:Error: )?The user (?:rejected permission to use this specific tool call|declined this tool call|dismissed this question|(has specified a rule))( with the following feedback: )?/
/** Version 2 gives these the same type as the words of a refusal: a rule, a policy, or a run with nobody to ask. */
const NOT_THE_USERS =
  /^(Permission denied: |Permission \S+ needs approval, and nobody|Blocked by .{1,200} policy$|This non-interactive run cannot )/
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|(Move to)): (.+)$/gm

/** Why a call did not run. A refusal with no words `stops` the turn. */
function refusalIn(error: unknown): Json | undefined {
  if (!error) return undefined
  const { type, message = error } = object(error)
  const text = string(message) ?? ''
  if (type === 'permission.rejected') return NOT_THE_USERS.test(text) ? {} : { words: text }
  const [start, byRule, hasWords] = REFUSAL.exec(text) ?? []
  if (!start) return undefined
  return hasWords ? { words: text.slice(start.length) } : { stops: !byRule }
}

export const endsTurn = ({ state }: Json): boolean => object(object(state).refusal).stops === true

/** All that this file reads of a call's state. */
export function stateWithoutBulk(state: Json): Json {
  const { command, questions, filePath, path, patchText, pattern, url, description, todos } = object(state.input)
  const { exit, files, answers } = object(state.metadata)
  return {
    ...{ status: state.status, time: state.time, refusal: refusalIn(state.error) },
    input: { command, questions, filePath, path, pattern, url, description, todos },
    metadata: state.metadata && { exit, answers },
    patched: typeof patchText === 'string' ? patchedFiles(patchText, files) : undefined,
  }
}

/** Only `apply_patch` of version 1 lists the whole paths. */
function patchedFiles(patch: string, files: unknown): string[] {
  const paths = objects(files).flatMap(({ filePath, movePath }) => string(movePath) ?? string(filePath) ?? [])
  if (paths.length > 0) return paths
  for (const [, isMove, path = ''] of patch.matchAll(PATCHED_FILE)) {
    if (isMove) paths.pop()
    paths.push(path.trim())
  }
  return paths
}

export function toolEvents(part: Json, messageAt: number | undefined): SessionEvent[] {
  const state = object(part.state)
  // The model is still writing the call.
  if (state.status === 'pending') return []
  const [id, name, input] = [string(part.callID) ?? '', string(part.tool) ?? 'tool', object(state.input)]
  const at = time(object(state.time).start) ?? messageAt
  const command = SHELLS.includes(name) ? string(input.command) : undefined
  const asked = objects(input.questions)[0]?.question
  const detail = [command, asked, input.filePath, input.pattern, input.path, input.url, input.description].find(string)
  const asks = askedBy(name, state)

  const events: SessionEvent[] = [
    { type: 'toolStarted', id, name, detail: string(detail) ?? '', ...(asks && { asks }), at },
  ]
  if (command && !asks && !state.refusal) events.push({ type: 'commandRun', command, at })
  if (state.status === 'running') return events
  const failed = state.status !== 'completed' || (Boolean(command) && Boolean(object(state.metadata).exit))
  const ended: SessionEvent[] = [{ type: 'toolEnded', id, failed }, ...(failed ? [] : effects(name, state))]
  const words = string(object(state.refusal).words)
  if (words) ended.push({ type: 'prompt', text: words, inDialog: true })
  return [...events, ...ended.map((event) => ({ ...event, at: time(object(state.time).end) ?? at }))]
}

/** In version 1, a command gets its metadata when it starts, which is after any approval. */
function askedBy(name: string, { status, metadata }: Json): WaitReason | undefined {
  if (name === 'question') return 'question'
  if (name === 'plan_exit') return 'plan'
  return name === 'bash' && status === 'running' && !metadata ? 'permission' : undefined
}

function effects(name: string, state: Json): SessionEvent[] {
  const input = object(state.input)
  if (name === 'question') return answers(objects(input.questions), object(state.metadata).answers)
  if (name === 'todowrite') {
    const kept = objects(input.todos).filter(({ status }) => status !== 'cancelled')
    const todos = kept.map(({ content, status }) => ({ content: string(content) ?? '', status: todoStatus(status) }))
    return [{ type: 'todos', todos }]
  }
  const patched = PATCHERS.includes(name) ? strings(state.patched) : []
  const written = EDITORS.includes(name) ? strings([input.filePath ?? input.path]) : patched
  return written.map((path) => ({ type: 'fileWritten', path }))
}

/** Each question has a list of answers. One that is not the label of an option was typed. */
function answers(questions: Json[], given: unknown): SessionEvent[] {
  return (Array.isArray(given) ? given : []).flatMap((list, index) => {
    const labels = objects(questions[index]?.options).map(({ label }) => label)
    return strings(list).map(
      (text): SessionEvent =>
        labels.includes(text) ? { type: 'note', text } : { type: 'prompt', text, inDialog: true },
    )
  })
}

const strings = (list: unknown): string[] => (Array.isArray(list) ? list.flatMap((each) => string(each) ?? []) : [])
