// `entrypoint`, in a transcript's rows and in the status file, is the CLAUDE_CODE_ENTRYPOINT that Claude Code ran with.
import type { App } from '../../model/app.ts'

export const TERMINAL = 'cli'
export const PRINT_MODE = 'sdk-cli'
export const EXTENSION = 'claude-vscode'
export const DESKTOP_APP: App = { kind: 'desktop', name: 'Claude' }

const APPS = new Map<unknown, App>([
  // It also runs in VS Code's forks, which only its process can tell apart.
  [EXTENSION, { kind: 'editor', name: 'VS Code' }],
  ['claude-desktop', DESKTOP_APP],
  ['claude-desktop-3p', DESKTOP_APP],
  ['local-agent', DESKTOP_APP],
])

/** None for the Agent SDK's `sdk-ts` and `sdk-py`: an editor, an app and a script all look alike. */
export const appNamedBy = (entrypoint: string | undefined): App | undefined => APPS.get(entrypoint)

/** A program ran it and spoke to it through pipes, so no terminal showed it. */
export const isEmbedded = (entrypoint: string | undefined): boolean =>
  APPS.has(entrypoint) || !!entrypoint?.startsWith('sdk-')
