// The cards in the daemon: their route, and sending them to a dashboard whenever they change, if the config says so.

import { Hono } from 'hono'
import type { SessionName } from '../../engine/api.ts'
import { messageOf } from '../../model/errors.ts'
import { isAmong } from '../../model/session.ts'
import type { FeatureContext, Service } from '../feature.ts'
import type { Cards } from './card.ts'
import { cardsOf } from './cards.ts'
import { pushCards, reportOf } from './openclaw.ts'

const GATHER_MS = 2000
const RETRY_MS = 60_000
/** Sessions age out of the lists with no event. */
const RECHECK_MS = 3_600_000

export function start(context: FeatureContext): Service {
  const { engine } = context
  const cards = async (): Promise<Cards> => cardsOf(engine.perch, await engine.snapshot('open'))
  return {
    routes: new Hono().get('/cards', async (request) => request.json(await cards())),
    stop: keepCardsPushed(context),
  }
}

/** Gives the function that stops it. */
function keepCardsPushed({ engine, follow, log }: FeatureContext): () => void {
  const { perch } = engine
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
      const cards = await cardsOf(perch, await engine.snapshot('cached'))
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

  const unsubscribe = follow(({ sessions, changed, reset }) => {
    if (!perch.config.cards.push) return
    // A turn in progress changes its session all the time, and the cards hardly ever.
    const working = sessions.filter(({ state }) => state === 'working')
    const before = scene
    scene = JSON.stringify([sessions.length, working.map(({ id, concerns }) => [id, concerns.map(({ kind }) => kind)])])
    const isWorking = (name: SessionName): boolean => isAmong(working, name)
    if (reset || scene !== before || !changed.every(isWorking)) checkIn(GATHER_MS)
  })
  checkIn(0)
  return () => {
    stopped.abort()
    unsubscribe()
    clearTimeout(timer)
  }
}
