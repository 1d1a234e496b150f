// `perch selftest --system`: tries what differs between systems on the user's own, and writes only to a temporary folder.

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '../../../system/environment.ts'
import { realFolder } from '../../../system/places.ts'
import { hasDisplay } from '../../../system/programs/desktop.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'
import { versionsOf } from '../report.ts'
import { selftest } from '../selftest.ts'
import { type Check, checkLine, failed, type Outcome, passed, runCheck, skipped } from './check.ts'
import { tryJump, tryNotification } from './desktop.ts'
import { tryProcesses } from './processes.ts'
import { tryWatching } from './watching.ts'

/** Shows the tray's item for a moment, with its icon in `folder`. Gives what went wrong. */
export type TrayTrial = (env: Environment, folder: string) => Promise<string[]>

export async function trySystem({ env, engine, has }: Input, tryTray: TrayTrial): Promise<number> {
  const scratch = realFolder(mkdtempSync(join(tmpdir(), 'perch-selftest-')))
  const attempts: Record<string, () => Promise<Outcome>> = {
    processes: () => tryProcesses(env, scratch),
    watching: () => tryWatching(env, scratch),
    async hook() {
      const { ok, line } = await selftest(env, engine)
      return ok
        ? passed('one turn went through the hook, the store and the status')
        : failed(`a turn that was sent through the hook's command did not show: ${line}`)
    },
    notification: () => tryNotification(env),
    async tray() {
      if (!hasDisplay(env)) return skipped('there is no display')
      const faults = await tryTray(env, scratch)
      return faults.length > 0
        ? failed(faults.join('; '))
        : passed('its host ran. If you saw no icon, the panel has no tray or hides it')
    },
    jump: () => tryJump(env),
  }
  const versions = versionsOf(env)
  const say = (line: string): void => void (has('json') || print([line]))
  say(`perch ${versions.perch}, Node ${versions.node}, ${versions.system}`)
  const checks: Check[] = []
  try {
    for (const [name, attempt] of Object.entries(attempts)) {
      const check = await runCheck(name, attempt, [scratch, env.home])
      checks.push(check)
      say(checkLine(check))
    }
  } finally {
    // Windows keeps a folder for a moment after the last process that was in it.
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
  }
  const ok = checks.every(({ result }) => result !== 'failed')
  if (has('json')) printJson({ ...versions, checks, ok })
  say(ok ? '-> OK' : '-> FAILED')
  return ok ? 0 : 1
}
