import { join } from 'node:path'
import type { Wiring } from '../wiring.ts'
import { PHASES } from './hooks.ts'

const TIMEOUT_SECONDS = 10

/** Never add `preToolUse` or `permissionRequest`: when one of those fails, Copilot denies the call. */
export const wiring: Wiring = {
  kind: 'own',
  program: 'copilot',
  file: (root) => join(root, 'hooks', 'perch.json'),
  text({ command, env }) {
    const shell = env.platform === 'win32' ? 'powershell' : 'bash'
    const entries = Object.keys(PHASES).map((event) => [
      event,
      [{ type: 'command', [shell]: command({ event, windowsShell: 'powershell' }), timeoutSec: TIMEOUT_SECONDS }],
    ])
    return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(entries) }, null, 2)}\n`
  },
  instructions: () => ({
    groups: [['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md']],
    creates: ['AGENTS.md', '.github/copilot-instructions.md'],
  }),
}
