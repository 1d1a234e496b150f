import { type SessionEvent, todoStatus, type WaitReason } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'

/** A refusal with feedback reads otherwise, and the turn goes on. */
const REFUSAL = /^(Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)/

export function isRefused({ state }: Json): boolean {
  return REFUSAL.test(string(object(state).error) ?? '')
}

/** All that this file reads of a call's state. */
export function stateWithoutBulk(state: Json): Json {
  const { command, questions, filePath, movePath, pattern, url, description, todos } = object(state.input)
  const { exit, files } = object(state.metadata)
  return {
    ...{ status: state.status, time: state.time, error: REFUSAL.exec(string(state.error) ?? '')?.[0] },
    input: { command, questions, filePath, movePath, pattern, url, description, todos },
    metadata: state.metadata && {
      exit,
      files: objects(files).map(({ filePath, movePath }) => ({ filePath, movePath })),
    },
  }
}

export function toolEvents(part: Json, messageAt: number | undefined): SessionEvent[] {
  const state = object(part.state)
  // The model is still writing the call.
  if (state.status === 'pending') return []
  const [id, name, input] = [string(part.callID) ?? '', string(part.tool) ?? 'tool', object(state.input)]
  const at = time(object(state.time).start) ?? messageAt
  const command = name === 'bash' ? string(input.command) : undefined
  const asked = objects(input.questions)[0]?.question
  const detail = [command, asked, input.filePath, input.pattern, input.url, input.description].map(string).find(Boolean)
  const asks = askedBy(name, state)

  const events: SessionEvent[] = [{ type: 'toolStarted', id, name, detail: detail ?? '', ...(asks && { asks }), at }]
  if (command && !asks && !isRefused(part)) events.push({ type: 'commandRun', command, at })
  if (state.status === 'running') return events
  const failed = state.status !== 'completed' || (Boolean(command) && Boolean(object(state.metadata).exit))
  const ended: SessionEvent[] = [{ type: 'toolEnded', id, failed }, ...(failed ? [] : effects(name, state))]
  return [...events, ...ended.map((event) => ({ ...event, at: time(object(state.time).end) ?? at }))]
}

/** A command gets its metadata when it starts, which is after any approval. */
function askedBy(name: string, { status, metadata }: Json): WaitReason | undefined {
  if (name === 'question') return 'question'
  if (name === 'plan_exit') return 'plan'
  return name === 'bash' && status === 'running' && !metadata ? 'permission' : undefined
}

function effects(name: string, state: Json): SessionEvent[] {
  const input = object(state.input)
  if (name === 'todowrite') {
    const kept = objects(input.todos).filter(({ status }) => status !== 'cancelled')
    const todos = kept.map(({ content, status }) => ({ content: string(content) ?? '', status: todoStatus(status) }))
    return [{ type: 'todos', todos }]
  }
  const patched = name === 'apply_patch' ? objects(object(state.metadata).files) : []
  const written = ['edit', 'multiedit', 'write'].includes(name) ? [input] : patched
  return written.flatMap(({ movePath, filePath }) => {
    const path = string(movePath) ?? string(filePath)
    return path ? { type: 'fileWritten' as const, path } : []
  })
}
