// What ran a session: a terminal, an editor, an app or `claude -p`.
import { type Json, object, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Say } from '../../client.ts'
import { appNamedBy, EXTENSION, PRINT_MODE, TERMINAL } from '../entrypoints.ts'
import type { ParserState } from './state.ts'

/** From 2.1.358 on, a prompt that an app sends is known to have a `turnAttributionKey`. */
const WITHOUT_KEYS = /^(?:[01]\.|2\.0\.|2\.1\.(?:[12]?\d?\d|3[0-4]\d|35[0-7])$)/

export function readRunner(row: Json, state: ParserState, say: Say): void {
  const isPrompt = row.promptSource === 'typed' || row.promptSource === 'sdk'
  if (!row.entrypoint || (row.entrypoint === state.entrypoint && !isPrompt)) return
  state.entrypoint = string(row.entrypoint)?.slice(0, LIMITS.idChars)
  const runner = appNamedBy(state.entrypoint) ? runnerUnderApp(row, state.entrypoint) : state.entrypoint
  if (runner === state.runner) return
  // A session that a person has had once stays theirs, whatever a script adds to it.
  const headless = runner === PRINT_MODE && state.runner === undefined
  state.runner = runner
  const app = runner === TERMINAL ? ({ kind: 'terminal', name: null } as const) : appNamedBy(runner)
  say({ type: 'context', headless, app })
}

/** A `claude` that an app's agent starts inherits the app's entrypoint. Its prompts tell it from the app's own. */
function runnerUnderApp(row: Json, entrypoint: string | undefined): string | undefined {
  if (row.promptSource === 'typed') return TERMINAL
  const { content } = object(row.message)
  // The extension sends blocks. The client itself turns a command's into markup.
  const isArgument = row.promptSource === 'sdk' && typeof content === 'string' && !content.startsWith('<')
  const wouldTell = entrypoint === EXTENSION || !WITHOUT_KEYS.test(string(row.version) ?? '0.')
  return isArgument && wouldTell && !row.origin && !row.turnAttributionKey ? PRINT_MODE : entrypoint
}
