import { join } from 'node:path'
import type { Json } from '../../model/json.ts'
import { projectFolder } from '../claude/sources.ts'
import type { Call, Writer } from './writer.ts'

export const claude: Writer = {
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
      case 'called':
        return row('assistant', [{ type: 'tool_use', id: moment.id, ...toolOf(moment.call) }], 'tool_use')
      case 'returned':
        return row('user', [{ type: 'tool_result', tool_use_id: moment.id, content: 'ok' }])
    }
  },
}

function toolOf(call: Call): Json {
  if ('edit' in call) return { name: 'Edit', input: { file_path: call.edit } }
  if ('read' in call) return { name: 'Read', input: { file_path: call.read } }
  return 'run' in call ? { name: 'Bash', input: { command: call.run } } : { name: 'TodoWrite', input: call }
}
