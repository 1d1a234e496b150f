// Qwen Code has most of Gemini CLI's flags, and brings back neither its model nor its mode.
import { join } from 'node:path'
import { object, string } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import { options as gemini, looseModesBy } from '../gemini/options.ts'
import { asStarted, type ClientOptions } from '../options.ts'

export const options: ClientOptions = {
  ...gemini,
  flags: {
    ...gemini.flags,
    folders: { names: ['--include-directories', '--add-dir'], takes: 'path', many: 'repeated', commas: true },
    authType: { names: ['--auth-type'], takes: 'word' },
    mcp: { names: ['--mcp-config'], takes: 'path' },
    tools: { names: ['--core-tools'], takes: 'rule', many: 'following', restricts: true },
    denied: { names: ['--exclude-tools'], takes: 'rule', many: 'following', restricts: true },
    safeMode: { names: ['--safe-mode'], restricts: true },
    systemPrompt: { names: ['--system-prompt'], takes: 'text' },
    addedPrompt: { names: ['--append-system-prompt'], takes: 'text' },
    key: { names: ['--openai-api-key'], takes: 'text' },
    url: { names: ['--openai-base-url'], takes: 'text' },
  },
  looseModes: looseModesBy('tools', 'approvalMode', '.qwen'),
  choose(session) {
    const { latest, root } = session
    const usual = latest.model && string(object(readObject(join(root, 'settings.json'))?.model).name)
    return { ...(usual && usual !== latest.model?.[0] && { model: latest.model ?? [] }), ...asStarted(session) }
  },
}
