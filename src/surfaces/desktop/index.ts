// The tray and the cat.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Desktops } from '../../daemon/daemon.ts'
import type { Perch } from '../../engine/perch.ts'
import type { Environment } from '../../system/environment.ts'
import type { Daemon } from './actions.ts'
import { Desktop } from './desktop.ts'

/** Less than `perch start` waits for the daemon. What a slower host lacks is told in the log. */
const START_MS = 2500
/** A daemon can outlive a login, or start outside one, so these come from whoever asks for the desktop. */
const LOGIN_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']

export function desktopsOf(daemon: Daemon): Desktops {
  let desktop: Desktop | undefined
  return {
    async show(asker) {
      // With advice, a package may have been installed since.
      if (!desktop?.host.isRunning || desktop.advice.size > 0) {
        desktop?.stop()
        joinLogin(daemon.perch, asker)
        desktop = new Desktop(daemon)
      }
      const { host, advice } = desktop
      await Promise.race([host.started, sleep(START_MS, undefined, { ref: false })])
      return [...advice]
    },
    stop: () => desktop?.stop(),
  }
}

function joinLogin(perch: Perch, { variables }: Environment): void {
  if (!variables.DISPLAY && !variables.WAYLAND_DISPLAY) return
  const login = Object.fromEntries(LOGIN_VARIABLES.map((name) => [name, variables[name]]))
  perch.env = { ...perch.env, variables: { ...perch.env.variables, ...login } }
}
