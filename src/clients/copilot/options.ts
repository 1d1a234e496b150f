// Copilot brings back its model, effort, agent and mode by itself, as they stood last, and "Allow All" too.
import { asStarted, type ClientOptions } from '../options.ts'

const rules = (name: string) => ({ names: [name], takes: 'rule' as const, many: 'following' as const })

export const options: ClientOptions = {
  flags: {
    folders: { names: ['--add-dir'], takes: 'path', many: 'repeated' },
    plugins: { names: ['--plugin-dir'], takes: 'path', many: 'repeated', restricts: true },
    tools: { ...rules('--available-tools'), restricts: true },
    excluded: { ...rules('--excluded-tools'), restricts: true },
    denied: { ...rules('--deny-tool'), restricts: true },
    deniedUrls: { ...rules('--deny-url'), restricts: true },
    hiddenVariables: { ...rules('--secret-env-vars'), restricts: true },
    noTemp: { names: ['--disallow-temp-dir'], restricts: true },
    noServers: { names: ['--disable-builtin-mcps'], restricts: true },
    disabledServers: { names: ['--disable-mcp-server'], takes: 'word', many: 'repeated', restricts: true },
    allowed: { ...rules('--allow-tool'), loosens: true },
    allowedUrls: { ...rules('--allow-url'), loosens: true },
    allTools: { names: ['--allow-all-tools'], loosens: true },
    allPaths: { names: ['--allow-all-paths'], loosens: true },
    allUrls: { names: ['--allow-all-urls'], loosens: true },
    allowAll: { names: ['--allow-all', '--yolo'], returns: '`/allow-all off` turns its checks on again' },
    mcp: { names: ['--additional-mcp-config'], takes: 'text' },
  },
  skips: /^(?:-r|--(?:resume|continue|model|reasoning-effort|agent|mode|plan|autopilot))$/,
  choose(session) {
    const { allowAll: _, ...chosen } = asStarted(session)
    const { folders, permissions } = session.latest
    return { ...chosen, ...(folders && { folders }), ...(permissions?.[0] === 'all' && { allowAll: [] }) }
  },
}
