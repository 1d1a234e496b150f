// From `qodercli --help`. What it brings back by itself is not known.
import type { ClientOptions } from '../options.ts'

export const options: ClientOptions = {
  flags: {
    model: { names: ['--model', '-m'], takes: 'word' },
    effort: { names: ['--reasoning-effort'], takes: 'word' },
    agent: { names: ['--agent'], takes: 'word', restricts: true },
    mode: { names: ['--permission-mode'], takes: 'word', safe: ['default', 'plan', 'dont_ask'], restricts: true },
    folders: { names: ['--add-dir'], takes: 'path', many: 'repeated' },
    settings: { names: ['--settings'], takes: 'path', restricts: true },
    mcp: { names: ['--mcp-config'], takes: 'path', many: 'repeated' },
    strictMcp: { names: ['--strict-mcp-config'], restricts: true },
    plugins: { names: ['--plugin-dir'], takes: 'path', many: 'repeated', restricts: true },
    tools: { names: ['--tools'], takes: 'rule', many: 'following', restricts: true },
    denied: { names: ['--disallowed-tools'], takes: 'rule', many: 'repeated', restricts: true },
    allowed: { names: ['--allowed-tools'], takes: 'rule', many: 'repeated', loosens: true },
    bypass: { names: ['--dangerously-skip-permissions'], loosens: true },
  },
  skips: /^(?:-[rc]|--(?:resume|continue|worktree|session-id))$/,
}
