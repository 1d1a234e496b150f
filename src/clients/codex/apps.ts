// What a thread's originator says of the program that began it. That is the name which the program gave the app server,
// unless CODEX_INTERNAL_ORIGINATOR_OVERRIDE replaced it. `source` is no help: it is "vscode" for every such program.
import type { App } from '../../model/app.ts'
import { string } from '../../model/json.ts'

/** `codex exec`, and the SDKs. The TypeScript one runs `exec`, and the Python one an app server. */
export function isHeadless(source: unknown, originator: unknown): boolean {
  return source === 'exec' || /^codex_(exec|sdk_\w+|\w+_sdk)$/.test(string(originator) ?? '')
}

/** Undefined for a script, and for a program that is not known. */
export function appNamed(originator: unknown): App | undefined {
  const name = string(originator) ?? ''
  if (/^codex[-_](tui|cli)/.test(name)) return { kind: 'terminal', name: null }
  if (/^(Codex Desktop|codex_(work_|chatgpt_)?desktop)$/.test(name)) return { kind: 'desktop', name: 'Codex' }
  // The extension says the same in each of VS Code's forks.
  if (name.startsWith('codex_vscode')) return { kind: 'editor', name: null }
  if (/^zed$/i.test(name)) return { kind: 'editor', name: 'Zed' }
  if (name === 'Xcode') return { kind: 'editor', name }
  return name.startsWith('JetBrains.') ? { kind: 'editor', name: name.slice('JetBrains.'.length) || null } : undefined
}

/** The extension and the desktop app each bring their own copy of Codex. */
export function appShipping(program: string): App | undefined {
  if (/[\\/]openai\.chatgpt-[^\\/]+[\\/]bin[\\/]/.test(program)) return appNamed('codex_vscode')
  const isDesktop = /\/(Codex|ChatGPT)[^/]*\.app\/Contents\/|\\OpenAI\.Codex_[^\\]+\\/.test(program)
  return isDesktop ? appNamed('Codex Desktop') : undefined
}
