// Sends the cards to a dashboard: once when asked, or from the daemon whenever they change, if the config says so.

import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'
import { messageOf } from '../../model/errors.ts'
import { momentOf } from '../../model/when.ts'
import { programRunner, type Runner } from '../../system/programs/runner.ts'
import type { Cards } from './card.ts'
import { cardsOf } from './cards.ts'
import { putReport, reportOf } from './openclaw.ts'

const GATHER_MS = 2000
const RETRY_MS = 60_000
/** Sessions age out of the lists with no event. */
const RECHECK_MS = 3_600_000

export function pushCards(perch: Perch, cards: Cards, sessionKey: string, signal?: AbortSignal): Promise<void> {
  const run: Runner = (argv, options) => programRunner(perch.env)(argv, { ...options, ...(signal && { signal }) })
  return putReport(run, sessionKey, reportOf(cards), momentOf(perch.now()))
}

/** Gives the function that stops it. */
export function keepCardsPushed(perch: Perch, monitor: Monitor, log: (message: string) => void): () => void {
  const stopped = new AbortController()
  let [pushed, complaint, scene] = ['', '', '']
  let timer: NodeJS.Timeout | undefined
  let dueAt = Number.POSITIVE_INFINITY
  let checks = Promise.resolve()

  function checkIn(ms: number): void {
    if (!perch.config.cards.push || stopped.signal.aborted || performance.now() + ms >= dueAt) return
    dueAt = performance.now() + ms
    clearTimeout(timer)
    timer = setTimeout(() => {
      checks = checks.then(check)
    }, ms)
  }

  async function check(): Promise<void> {
    dueAt = Number.POSITIVE_INFINITY
    const { push, sessionKey } = perch.config.cards
    if (!push || stopped.signal.aborted) return
    try {
      const cards = await cardsOf(perch, monitor.open)
      const content = JSON.stringify([sessionKey, reportOf(cards)])
      if (content !== pushed) await pushCards(perch, cards, sessionKey, stopped.signal)
      ;[pushed, complaint] = [content, '']
      checkIn(RECHECK_MS)
    } catch (error) {
      if (messageOf(error) !== complaint && !stopped.signal.aborted) log(messageOf(error))
      complaint = messageOf(error)
      checkIn(RETRY_MS)
    }
  }

  const unsubscribe = monitor.onChange((changed) => {
    if (!perch.config.cards.push) return
    // A turn in progress changes its session all the time, and the cards hardly ever.
    const working = monitor.open.filter(({ session }) => session.state === 'working').map(({ key }) => key)
    const before = scene
    scene = JSON.stringify([perch.config, monitor.open.length, working])
    if (scene !== before || [...changed].some((key) => !working.includes(key))) checkIn(GATHER_MS)
  })
  checkIn(0)
  return () => {
    stopped.abort()
    unsubscribe()
    clearTimeout(timer)
  }
}
