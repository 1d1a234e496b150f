// The app servers that editors and the desktop app run for themselves. Each holds many threads, in any folder.
import type { App } from '../../../model/app.ts'
import type { Machine } from '../../../system/machine.ts'
import { appNamed, appShipping, isHeadless } from '../apps.ts'
import { createdAt } from '../thread.ts'
import { START_SLACK_MS } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import type { CodexProcess } from './processes.ts'

const OVERRIDE = 'CODEX_INTERNAL_ORIGINATOR_OVERRIDE'

/** The program that runs a server. A thread's originator names it only if the thread began there. */
export function ownerOf(
  { pid, startedAt }: CodexProcess,
  threads: Thread[],
  machine: Machine,
): { app: App | undefined; isScript: boolean } {
  const begun = threads.find(({ id, originator }) => originator && (createdAt(id) ?? 0) >= startedAt - START_SLACK_MS)
  const name = begun?.originator ?? machine.variables(pid, [OVERRIDE])[OVERRIDE]
  const named = appNamed(name)
  const app = named && named.kind !== 'terminal' ? named : appShipping(machine.commandLine(pid)[0] ?? '')
  const isScript = name ? isHeadless(undefined, name) : !app && threads.every((each) => each.isHeadless)
  return { app, isScript }
}
