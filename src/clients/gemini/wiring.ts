import { join } from 'node:path'
import { object } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { Wiring } from '../wiring.ts'
import { contextFiles } from '../wiring.ts'

const NAME = 'perch'
const TIMEOUT_MS = 10_000
/** Earlier hooks are off by default, and before 0.24 they report a turn's end in the middle of it. */
const SINCE = '0.26.0'
/** The model's events carry the whole conversation, and `PreCompress` fires before every request. */
const EVENTS = ['SessionStart', 'SessionEnd', 'BeforeAgent', 'AfterAgent', 'BeforeTool', 'AfterTool', 'Notification']

export const wiring: Wiring = {
  kind: 'merged',
  program: 'gemini',
  file: (root) => join(root, 'settings.json'),
  entries({ command, isAtLeast }) {
    if (isAtLeast(SINCE) === false) throw new Error(`hooks need Gemini CLI ${SINCE} or later`)
    // Without a name, the status line shows the whole command while it runs.
    const handler = {
      type: 'command',
      name: NAME,
      command: command({ windowsShell: 'powershell' }),
      timeout: TIMEOUT_MS,
    }
    return Object.fromEntries(EVENTS.map((event) => [event, { hooks: [handler] }]))
  },
  obstacle(file) {
    const { enabled, disabled } = object(readObject(file)?.hooksConfig)
    if (enabled === false) return 'Remove "hooksConfig.enabled" from that file.'
    return [disabled].flat().includes(NAME) ? `Remove "${NAME}" from "hooksConfig.disabled" in that file.` : undefined
  },
  instructions: ({ root }, dir) => contextFiles([join(dir, '.gemini'), root], ['GEMINI.md']),
}
