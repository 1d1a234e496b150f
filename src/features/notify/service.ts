// The daemon's service that tells the user when a session needs them.

import { setTimeout as sleep } from 'node:timers/promises'
import { labelOf } from '../../clients/index.ts'
import { desktopOf } from '../../engine/actions/jump.ts'
import type { Perch } from '../../engine/perch.ts'
import { logOnce } from '../../model/errors.ts'
import type { OpenSession } from '../../model/session.ts'
import { programRunner } from '../../system/programs/runner.ts'
import { isInFront } from '../../terminals/focus.ts'
import type { FeatureContext, Service } from '../feature.ts'
import type { AlertHistory } from './alerts.ts'
import { type Alert, eventOf, findAlerts, graceOf, holdFor, recordDueIn, sessionKey, stillTrue } from './alerts.ts'
import { isQuiet } from './extension.ts'
import { noticeOf } from './notice.ts'
import { Notifications } from './notifications.ts'
import { isMuted } from './public.ts'
import { sendToCommand } from './senders.ts'

/** A terminal that is slow to say whether it is in front is taken not to be. */
const FRONT_MS = 1000

export function start({ engine: { perch }, sessions, follow, log }: FeatureContext): Service {
  const startedAt = perch.now()
  const complain = (what: string) => logOnce((message) => log(`${what}: ${message}`))
  const commandFailed = complain('the notification command')
  const notifications = new Notifications(perch, sessions, complain('could not show a notification'))
  let history: AlertHistory = new Map()
  let open: OpenSession[] = []
  let isFirstUpdate = true
  let held: Alert[] = []
  /** The ends of turns that are about to be told. They will name any concern that comes meanwhile. */
  const ending = new Set<Alert>()
  let lastShownAt = 0
  let timer: NodeJS.Timeout | undefined

  async function announce(change: Alert): Promise<void> {
    const { desktop, command } = perch.config.notifications
    if (!desktop && !command) return
    const isSaidAnyway = [...ending].some(({ session }) => sessionKey(session) === sessionKey(change.session))
    if (change.concern?.kind === 'checkFailed' && isSaidAnyway) return
    if (change.event === 'done' || change.event === 'failed') ending.add(change)
    const inFront = await settled(change).finally(() => ending.delete(change))
    const [alert] = stillTrue([change], history)
    if (!alert) return
    if (desktop && !inFront) {
      held.push(alert)
      const wait = holdFor(lastShownAt, perch.now())
      if (wait === 0) showHeld()
      else timer ??= setTimeout(showHeld, wait)
    }
    // A pane stays in front when its user walks away, and that is when a phone should ring.
    if (!command) return
    const { event, concern = null, session } = alert
    const facts = { event, ...noticeOf([alert], labelOf, perch.now(), open), concern, inFront, session }
    await sendToCommand(command, facts, perch.env.platform, programRunner(perch.env))
  }

  /** Resolves when `history` is current. Gives whether the session's pane is in front. */
  async function settled(change: Alert): Promise<boolean> {
    const [inFront] = await Promise.all([isSurelyInFront(perch, change), sleep(recordDueIn(change, perch.now()))])
    // So that an alert which has been answered meanwhile is dropped.
    await sessions.status()
    return inFront
  }

  function showHeld(): void {
    const alerts = stillTrue(held, history)
    clearTimeout(timer)
    timer = undefined
    held = []
    if (alerts.length === 0 || isSilent(perch)) return
    lastShownAt = perch.now()
    notifications.show(alerts, open)
  }

  const unsubscribe = follow((update) => {
    const { alerts: fresh, history: next } = findAlerts(history, update.sessions, startedAt, perch.now())
    history = next
    open = update.sessions
    // What was so before the daemon started is no news.
    if (isFirstUpdate) {
      isFirstUpdate = false
      return
    }
    notifications.withdrawUnless((alerts) => stillTrue(alerts, history).length > 0)
    const wanted = fresh.filter((alert) => isChosen(perch, alert))
    if (wanted.length === 0 || isSilent(perch)) return
    for (const alert of wanted) {
      const tell = (): void => void announce(alert).catch(commandFailed)
      if (graceOf(alert) === 0) tell()
      else
        setTimeout(() => stillTrue([alert], history).length > 0 && !isSilent(perch) && tell(), graceOf(alert)).unref()
    }
  })
  function stop(): void {
    unsubscribe()
    clearTimeout(timer)
    history = new Map()
    notifications.withdrawUnless(() => false)
  }
  return { stop }
}

/** Whoever is told of "done" is also told when that turns out to hide a failed check. */
function isChosen({ config }: Perch, { event, session }: Alert): boolean {
  return config.notifications.events.some((chosen) => chosen === event || chosen === eventOf(session))
}

function isSilent(perch: Perch): boolean {
  const { quietHours } = perch.config.notifications
  const clock = new Date(perch.now())
  return isMuted(perch.env) || (quietHours !== null && isQuiet(quietHours, clock.getHours() * 60 + clock.getMinutes()))
}

async function isSurelyInFront(perch: Perch, { session: { pid } }: Alert): Promise<boolean> {
  if (pid === null) return false
  const late = sleep(FRONT_MS, false, { ref: false })
  return (await Promise.race([isInFront(await desktopOf(perch), pid), late])) === true
}
