// Shows the tray's item for a moment, for `perch selftest --system`.

import { setTimeout as sleep } from 'node:timers/promises'
import { countByGroup } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import { Host } from './host.ts'
import { trayDrawer } from './tray.ts'

/** The host on Windows is compiled at each start. */
const START_MS = 20_000
const SHOWN_MS = 2000

/** Its icon is written in `folder`. Gives what went wrong. */
export async function tryTray(env: Environment, folder: string): Promise<string[]> {
  const faults = new Set<string>()
  const note = (fault: string): void => void faults.add(fault)
  const host = new Host(env, { report() {}, advise: note, log: note })
  try {
    const isLate = await Promise.race([host.started, sleep(START_MS, true, { ref: false })])
    if (isLate) note(`its host did not answer in ${START_MS / 1000} s`)
    else if (host.isRunning) {
      const tray = trayDrawer(folder)(countByGroup([{ state: 'working', detail: null }]))
      host.show({ tray, menu: [{ label: 'perch self-test' }], sprite: null, bubble: null })
      await sleep(SHOWN_MS)
    }
  } finally {
    host.stop()
  }
  return [...faults]
}
