import { join } from 'node:path'
import { posixCommand, type Wiring } from '../wiring.ts'

const TIMEOUT_SECONDS = 10
/** One unknown event makes Cursor drop the whole file, so the later ones need a version that is known to have them. */
const FIRST_EVENTS = ['beforeSubmitPrompt', 'afterFileEdit', 'stop']
const LATER_EVENTS = ['sessionStart', 'sessionEnd', 'afterAgentResponse']
const LATER_SINCE = '2026.02.13'

/** It has no project file that stays out of the repository. */
export const wiring: Wiring = {
  kind: 'merged',
  program: 'cursor-agent',
  file: (root) => join(root, 'hooks.json'),
  defaults: { version: 1 },
  entries(setup) {
    const entry = { command: posixCommand(setup), timeout: TIMEOUT_SECONDS }
    const events = [...FIRST_EVENTS, ...(setup.isAtLeast(LATER_SINCE) ? LATER_EVENTS : [])]
    return Object.fromEntries(events.map((event) => [event, entry]))
  },
  instructions: () => ({ groups: [['AGENTS.md', 'CLAUDE.md']], creates: ['AGENTS.md'] }),
}
