import { join } from 'node:path'
import { allHooksDisabled, contextFiles, type MergedWiring } from '../wiring.ts'

const TIMEOUT_SECONDS = 10
const EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'Stop', 'StopFailure', 'SubagentStart', 'SubagentStop'],
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'Notification', 'PreCompact'],
]

export function entriesFor(events: string[], command: string): ReturnType<MergedWiring['entries']> {
  const entry = { hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] }
  return Object.fromEntries(events.map((event) => [event, entry]))
}

export const wiring: MergedWiring = {
  kind: 'merged',
  program: 'qodercli',
  file: (root) => join(root, 'settings.json'),
  projectFile: join('.qoder', 'settings.local.json'),
  entries: ({ command }) => entriesFor(EVENTS, command()),
  obstacle: allHooksDisabled,
  instructions: ({ root }, dir) => contextFiles([join(dir, '.qoder'), root], ['AGENTS.md']),
}
