import { join, relative } from 'node:path'
import type { Json } from '../../model/json.ts'
import type { Call, Writer } from './writer.ts'

const event = (type: string, fields: Json = {}): Json => ({ type: 'event_msg', payload: { type, ...fields } })

export const codex: Writer = {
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
      case 'called':
        return response({ type: 'function_call', call_id: moment.id, ...toolOf(moment.call, cwd) })
      case 'returned': {
        const output = 'edit' in moment.call ? 'Success. Updated the following files' : 'ok'
        return response({ type: 'function_call_output', call_id: moment.id, output })
      }
    }
  },
}

function toolOf(call: Call, cwd: string): Json {
  if ('edit' in call) {
    return { type: 'custom_tool_call', name: 'apply_patch', input: `*** Update File: ${relative(cwd, call.edit)}` }
  }
  if ('todos' in call) {
    const plan = call.todos.map(({ content, status }) => ({ step: content, status }))
    return { name: 'update_plan', arguments: JSON.stringify({ plan }) }
  }
  const cmd = 'run' in call ? call.run : `cat ${relative(cwd, call.read)}`
  return { name: 'exec_command', arguments: JSON.stringify({ cmd }) }
}
