// What a click does.

import { autostartOf, setAutostart } from '../../daemon/autostart.ts'
import { openBoard } from '../../daemon/login-code.ts'
import { jumpTo } from '../../engine/actions/jump.ts'
import { installHooks, uninstallHooks } from '../../engine/hooks/install.ts'
import { hooksInstalled } from '../../engine/hooks/status.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'
import { isMuted, setMuted } from '../../features/notify/public.ts'
import { nextInLine } from '../../model/session.ts'
import { saveChoices, showsCat } from './choices.ts'
import { jumpId, type Switches } from './menu.ts'

export interface Daemon {
  perch: Perch
  monitor: Monitor
  boardUrl: string
  log(message: string): void
  quit(): void
}

export async function switchesOf(perch: Perch): Promise<Switches> {
  const hooks = await hooksInstalled(perch.env, perch.env.home)
  return { cat: showsCat(perch), mute: isMuted(perch.env), hooks, autostart: autostartOf(perch.env).enabled }
}

/** A switch goes to the opposite of what the menu `showed`. What the user has to know goes to `tell`. */
export async function act(daemon: Daemon, id: string, showed: Switches, tell: (text: string) => void): Promise<void> {
  const { perch, monitor } = daemon
  async function jump(live: Live | undefined): Promise<void> {
    const outcome = live && (await jumpTo(perch, live))
    if (outcome && !outcome.ok) tell(outcome.message)
    await monitor.refresh()
  }
  switch (id) {
    case 'cat':
      return saveChoices(perch, { showsCat: !showed.cat })
    case 'mute':
      return setMuted(perch.env, !showed.mute)
    case 'autostart':
      return setAutostart(perch.env, !showed.autostart)
    case 'hooks':
      for (const { label, error, advice } of await (showed.hooks ? uninstallHooks : installHooks)(perch.env)) {
        if (error ?? advice) tell(`${label}: ${error ?? advice}`)
      }
      return
    case 'board':
      return openBoard(daemon.boardUrl, perch.env, tell)
    case 'quit':
      return daemon.quit()
    case 'bubble':
      return jump(
        monitor.latest.open.find(
          ({ session }) => session === nextInLine(monitor.latest.open.map((each) => each.session)),
        ),
      )
    default:
      return jump(monitor.latest.open.find(({ session }) => jumpId(session) === id))
  }
}
