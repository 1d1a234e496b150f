import { Hono } from 'hono'
import { CLIENTS } from '../../clients/index.ts'
import type { Monitor } from '../../engine/live/monitor.ts'
import { statusOf } from '../../engine/live/poll.ts'
import type { Perch } from '../../engine/perch.ts'
import { searchWithRecaps } from '../../engine/search/search.ts'
import { conversationOf } from '../../engine/sessions/conversation.ts'
import { currentSession } from '../../engine/sessions/record.ts'
import { sessionNamed } from '../../engine/store/sessions.ts'
import { cardsOf } from '../../features/cards/cards.ts'
import { isOn, parseSearch } from '../../ui/search-options.ts'
import { refusal } from './guard.ts'

export function sessionRoutes(perch: Perch, monitor: Monitor): Hono {
  return new Hono()
    .get('/clients', (context) => context.json(CLIENTS.map(({ name, label }) => ({ name, label }))))
    .get('/status', async (context) => {
      await monitor.refresh()
      return context.json(statusOf(perch, isOn(context.req.query('all')) ? monitor.all : monitor.open))
    })
    .get('/cards', async (context) => {
      await monitor.refresh()
      return context.json(await cardsOf(perch, monitor.open))
    })
    .get('/sessions', async (context) => {
      // A form sends the fields that were left empty too.
      const { q: query, ...options } = Object.fromEntries(
        Object.entries(context.req.query()).filter(([, text]) => text),
      )
      const request = parseSearch({ ...options, query }, perch.env, perch.now())
      await monitor.settle()
      return context.json(searchWithRecaps(perch, request, monitor.all))
    })
    .get('/sessions/:client/:id', async (context) => {
      await monitor.settle()
      const row = sessionNamed(perch.store, context.req.param('client'), context.req.param('id'))
      if (!row) return refusal(context, 404, 'there is no such session')
      return context.json({ ...currentSession(row, perch, monitor.all), ...conversationOf(perch, row.key) })
    })
}
