import { join } from 'node:path'
import { allHooksDisabled, contextFiles, type Wiring } from '../wiring.ts'

/** Milliseconds, as older versions read it. Later ones take a number below 1,000 for seconds. */
const TIMEOUT_MS = 10_000
const EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'Stop', 'StopFailure', 'Notification'],
  ...['PermissionRequest', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'SubagentStart', 'SubagentStop'],
]

export const wiring: Wiring = {
  kind: 'merged',
  program: 'qwen',
  file: (root) => join(root, 'settings.json'),
  entries({ command, env }) {
    // On Windows the shell would otherwise depend on the terminal that the client was started from.
    const shell = env.platform === 'win32' && { shell: 'powershell' }
    const handler = { type: 'command', name: 'perch', command: command({ windowsShell: 'powershell' }), ...shell }
    return Object.fromEntries(EVENTS.map((event) => [event, { hooks: [{ ...handler, timeout: TIMEOUT_MS }] }]))
  },
  obstacle: allHooksDisabled,
  instructions: ({ root }, dir) => contextFiles([join(dir, '.qwen'), root], ['AGENTS.md', 'QWEN.md']),
}
