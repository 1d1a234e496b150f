// Gemini CLI brings back none of its flags.
import { join } from 'node:path'
import { object, string } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { ClientOptions } from '../options.ts'

const YOLO = { mode: ['yolo'] }
const STRICT_MODES = ['default', 'plan']
// A policy may allow as well as deny.
const POLICY = { takes: 'path', many: 'repeated', commas: true, loosens: true, restricts: true } as const

export const options: ClientOptions = {
  flags: {
    model: { names: ['--model', '-m'], takes: 'word' },
    mode: { names: ['--approval-mode'], takes: 'word', safe: STRICT_MODES, restricts: true },
    folders: { names: ['--include-directories'], takes: 'path', many: 'repeated', commas: true },
    sandbox: { names: ['--sandbox', '-s'], restricts: true },
    extensions: { names: ['--extensions', '-e'], takes: 'word', many: 'repeated', commas: true, restricts: true },
    servers: { names: ['--allowed-mcp-server-names'], takes: 'word', many: 'repeated', commas: true, restricts: true },
    policies: { names: ['--policy'], ...POLICY },
    adminPolicies: { names: ['--admin-policy'], ...POLICY },
    allowed: { names: ['--allowed-tools'], takes: 'rule', many: 'repeated', loosens: true },
    trusted: { names: ['--skip-trust'], loosens: true },
  },
  shorthands: { '--yolo': YOLO, '-y': YOLO },
  skips: /^(?:-[rcw]|--(?:resume|continue|worktree|session-id))$/,
  looseModes: looseModesBy('general', 'defaultApprovalMode'),
}

/** With no flag, the mode is the one under this key of the project's settings, or of the user's. */
export function looseModesBy(
  section: string,
  key: string,
  folder = '.gemini',
): NonNullable<ClientOptions['looseModes']> {
  return ({ cwd, root }, given) => {
    const modeIn = (path: string): string | undefined =>
      string(object(readObject(join(path, 'settings.json'))?.[section])[key])
    const mode = given.mode?.[0] ?? (cwd ? modeIn(join(cwd, folder)) : undefined) ?? modeIn(root)
    return mode && !STRICT_MODES.includes(mode) ? [mode] : []
  }
}
