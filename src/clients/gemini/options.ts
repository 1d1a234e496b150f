// Gemini CLI brings back none of its flags.
import type { ClientOptions } from '../options.ts'

const YOLO = { mode: ['yolo'] }

export const options: ClientOptions = {
  flags: {
    model: { names: ['--model', '-m'], takes: 'word' },
    mode: { names: ['--approval-mode'], takes: 'word', safe: ['default', 'plan'] },
    folders: { names: ['--include-directories'], takes: 'path', many: 'repeated', commas: true },
    sandbox: { names: ['--sandbox', '-s'] },
    extensions: { names: ['--extensions', '-e'], takes: 'word', many: 'repeated', commas: true },
    servers: { names: ['--allowed-mcp-server-names'], takes: 'word', many: 'repeated', commas: true },
    // A policy may allow as well as deny.
    policies: { names: ['--policy'], takes: 'path', many: 'repeated', commas: true, loosens: true },
    allowed: { names: ['--allowed-tools'], takes: 'rule', many: 'repeated', loosens: true },
    trusted: { names: ['--skip-trust'], loosens: true },
  },
  shorthands: { '--yolo': YOLO, '-y': YOLO },
  skips: /^(?:-[rcw]|--(?:resume|continue|worktree|session-id))$/,
}
