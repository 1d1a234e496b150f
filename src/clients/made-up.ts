// For `perch demo`: sessions are written in the clients' own formats, so that the real parsers are what is shown.
import { join, relative } from 'node:path'
import { structuredPatch } from 'diff'
import type { Todo } from '../model/events.ts'
import type { Json } from '../model/json.ts'
import { projectFolder } from './claude/sources.ts'
import type { Source } from './client.ts'

export interface MadeUpSession {
  id: string
  cwd: string
  branch: string
  startedAt: number
  /** Set for the records of one of its subagents. */
  agent?: string
}

/** Paths are absolute. An edit has the whole file's text, and a command that `fails` has its output. */
export type Call =
  EditCall | { read: string } | { run: string; fails?: string | undefined } | { todos: Todo[] } | { ask: string }

type EditCall = { edit: string; before: string; after: string }

const hunksOf = ({ before, after }: EditCall) => structuredPatch('', '', before, after).hunks

export type Moment =
  { type: 'prompt' | 'reply' | 'failure'; text: string } | { type: 'called' | 'returned'; id: string; call: Call }

/** Writes what a client would have written. */
export interface Writer {
  client: string
  source(root: string, session: MadeUpSession): Source
  header(session: MadeUpSession): Json[]
  records(session: MadeUpSession, moment: Moment): Json[]
}

const claude: Writer = {
  client: 'claude',
  source: (root, { id, cwd, agent }) => ({
    path: join(projectFolder(root, cwd), agent ? `${id}/subagents/agent-${agent}.jsonl` : `${id}.jsonl`),
    format: 'transcript',
  }),
  header: () => [],
  records({ id, cwd, branch }, moment) {
    const row = (type: string, content: unknown, stop?: string): Json[] => [
      { type, sessionId: id, cwd, gitBranch: branch, message: { role: type, content, stop_reason: stop } },
    ]
    switch (moment.type) {
      case 'prompt':
        return row('user', moment.text)
      case 'reply':
        return row('assistant', [{ type: 'text', text: moment.text }], 'end_turn')
      case 'failure':
        return row('assistant', [{ type: 'text', text: moment.text }]).map((each) => ({
          ...each,
          isApiErrorMessage: true,
        }))
      case 'called':
        return row('assistant', [{ type: 'tool_use', id: moment.id, ...claudeTool(moment.call) }], 'tool_use')
      case 'returned': {
        const { call } = moment
        const result =
          'fails' in call && call.fails ? { content: `Exit code 1\n${call.fails}`, is_error: true } : { content: 'ok' }
        const rows = row('user', [{ type: 'tool_result', tool_use_id: moment.id, ...result }])
        return 'edit' in call ? rows.map((each) => ({ ...each, toolUseResult: claudeEdited(call) })) : rows
      }
    }
  },
}

function claudeEdited(call: EditCall): Json {
  if (call.before) return { filePath: call.edit, structuredPatch: hunksOf(call) }
  return { type: 'create', filePath: call.edit, content: call.after, structuredPatch: [] }
}

function claudeTool(call: Call): Json {
  if ('edit' in call) {
    const { edit: file_path, before, after } = call
    if (!before) return { name: 'Write', input: { file_path, content: after } }
    return { name: 'Edit', input: { file_path, old_string: before, new_string: after } }
  }
  if ('ask' in call) return { name: 'AskUserQuestion', input: { questions: [{ question: call.ask }] } }
  if ('read' in call) return { name: 'Read', input: { file_path: call.read } }
  return 'run' in call ? { name: 'Bash', input: { command: call.run } } : { name: 'TodoWrite', input: call }
}

const event = (type: string, fields: Json = {}): Json => ({ type: 'event_msg', payload: { type, ...fields } })

const codex: Writer = {
  client: 'codex',
  source(root, { id, agent, startedAt }) {
    const time = new Date(startedAt).toISOString().slice(0, 19).replaceAll(':', '-')
    const day = time.slice(0, 10).split('-')
    return { path: join(root, 'sessions', ...day, `rollout-${time}-${agent ?? id}.jsonl`), format: 'rollout' }
  },
  header({ id, agent, cwd, branch }) {
    const source = agent ? { subagent: { thread_spawn: { parent_thread_id: id } } } : 'cli'
    return [{ type: 'session_meta', payload: { id: agent ?? id, cwd, source, git: { branch } } }]
  },
  records({ cwd }, moment) {
    const response = (payload: Json): Json[] => [{ type: 'response_item', payload }]
    switch (moment.type) {
      case 'prompt':
        return [event('task_started'), event('user_message', { message: moment.text })]
      case 'reply':
        return [event('agent_message', { message: moment.text }), event('task_complete')]
      case 'failure':
        return [event('task_complete', { error: { message: moment.text } })]
      case 'called':
        return response({ type: 'function_call', call_id: moment.id, ...codexTool(moment.call, cwd) })
      case 'returned': {
        const fails = 'fails' in moment.call && moment.call.fails
        const ran = `Wall time: 1.0 seconds\nProcess exited with code ${fails ? 1 : 0}\nOutput:\n${fails || 'ok'}`
        const output = 'edit' in moment.call ? 'Success. Updated the following files' : ran
        return response({ type: 'function_call_output', call_id: moment.id, output })
      }
    }
  },
}

function codexTool(call: Call, cwd: string): Json {
  if ('edit' in call) {
    const head = `*** ${call.before ? 'Update' : 'Add'} File: ${relative(cwd, call.edit)}`
    const lines = hunksOf(call).flatMap((hunk) => (call.before ? ['@@', ...hunk.lines] : hunk.lines))
    return {
      type: 'custom_tool_call',
      name: 'apply_patch',
      input: ['*** Begin Patch', head, ...lines, '*** End Patch'].join('\n'),
    }
  }
  if ('todos' in call) {
    const plan = call.todos.map(({ content, status }) => ({ step: content, status }))
    return { name: 'update_plan', arguments: JSON.stringify({ plan }) }
  }
  if ('ask' in call) {
    return { name: 'request_user_input', arguments: JSON.stringify({ questions: [{ question: call.ask }] }) }
  }
  const cmd = 'run' in call ? call.run : `cat ${relative(cwd, call.read)}`
  return { name: 'exec_command', arguments: JSON.stringify({ cmd }) }
}

export const WRITERS: readonly [Writer, Writer] = [claude, codex]
