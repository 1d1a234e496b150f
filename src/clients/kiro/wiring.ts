// Only the v3 engine and the IDE take hooks from a file of their own. The others would need a copy of the user's agent.
import { join } from 'node:path'
import { posixCommand, type Wiring } from '../wiring.ts'

const TIMEOUT_SECONDS = 10
const TRIGGERS = ['SessionStart', 'UserPromptSubmit', 'Stop']

export const wiring: Wiring = {
  kind: 'own',
  program: 'kiro-cli',
  file: (root) => join(root, 'hooks', 'perch.json'),
  text(setup) {
    const action = { type: 'command', command: posixCommand(setup) }
    const hooks = TRIGGERS.map((trigger) => ({ name: `perch-${trigger}`, trigger, action, timeout: TIMEOUT_SECONDS }))
    return `${JSON.stringify({ version: 'v1', hooks }, null, 2)}\n`
  },
  instructions: () => ({ groups: [['AGENTS.md']], creates: ['AGENTS.md', '.kiro/steering/perch-plan.md'] }),
}
