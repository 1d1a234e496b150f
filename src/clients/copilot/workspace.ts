// workspace.yaml: the only place that has a session's title, and its folder before the first prompt.
import type { App } from '../../model/app.ts'
import { parseObject, string } from '../../model/json.ts'
import { readDocument } from '../../system/files.ts'
import type { SnapshotParser } from '../client.ts'
import { sessionOf } from './sources.ts'

/** Until a title is generated it is the start of the first message, with whatever VS Code added. */
const WRAPPER = / ?<(?:reminder|attachments|current_datetime)>/

export const workspace: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const text = readDocument(path)
    const fragment = { session: sessionOf(path), role: 'catalog' } as const
    emit(fragment, { type: 'context', cwd: field(text, 'cwd'), branch: field(text, 'branch'), app: appOf(text) })
    // Older versions call it `summary`.
    const [name, byUser] = [field(text, 'name') ?? field(text, 'summary'), field(text, 'user_named') === 'true']
    const title = byUser ? name : name?.split(WRAPPER, 1)[0]
    if (title) emit(fragment, { type: 'renamed', title, byUser })
  },
}

/** The client that had it last. VS Code's are `vscode` and `vscode-agent-host`, and the desktop app is `github/autopilot`. */
function appOf(yaml: string): App | undefined {
  const name = field(yaml, 'last_client_name') ?? field(yaml, 'client_name')
  if (name === 'github/cli') return { kind: 'terminal', name: null }
  if (name === 'github/autopilot') return { kind: 'desktop', name: 'Copilot' }
  return name?.startsWith('vscode') ? { kind: 'editor', name: 'VS Code' } : undefined
}

/** A top-level scalar, on one line. `perch status` calls this for each open session, and a YAML library would slow it. */
export function field(yaml: string, key: string): string | undefined {
  const [, head = '', rest = ''] =
    new RegExp(`(?:^|\\n)${key}:([^\\n]*)((?:\\n(?: [^\\n]*|\\r)?(?![^\\n]))*)`).exec(yaml) ?? []
  const isBlock = /^ [|>]/.test(head)
  const lines = (isBlock ? rest : head + rest).split('\n').map((line) => line.trim())
  const value = lines.filter(Boolean).join(' ')
  if (isBlock) return string(value)
  if (value.startsWith("'")) return string(value.slice(1, -1).replaceAll("''", "'"))
  if (value.startsWith('"')) return string(parseObject(`{"value":${value}}`)?.value)
  return value === 'null' ? undefined : string(value)
}
