// The session API as routes: docs/http.md.

import { type Context, Hono } from 'hono'
import { CLIENTS, labelOf } from '../../clients/index.ts'
import type { ActionResult, SessionName } from '../../engine/api.ts'
import type { DaemonContext } from '../../features/feature.ts'
import { logOnce, UsageError } from '../../model/errors.ts'
import { parseObject } from '../../model/json.ts'
import { isAmong } from '../../model/session.ts'
import { refusal, withWarnings } from '../../ui/http.ts'
import { isOn } from '../../ui/search-options.ts'
import { changedMessages } from './changed-messages.ts'

const NOT_OPEN = 'This session is not open.'

type OpenAction = (session: SessionName, context: Context) => Promise<ActionResult>

export function sessionRoutes({ sessions, log }: DaemonContext): Hono {
  const logLostPost = logOnce((message) => log(`a posted hook was lost: ${message}`))
  const nameIn = ({ req }: Context): SessionName => ({ client: req.param('client') ?? '', id: req.param('id') ?? '' })
  const withConversation = (context: Context) => {
    const diffs = isOn(context.req.query('diff')) ? (['diffs'] as const) : []
    return sessions.show({ session: nameIn(context), include: ['conversation', ...diffs] })
  }

  const onOpen = (act: OpenAction) => async (context: Context) => {
    const name = nameIn(context)
    const isOpen = isAmong((await sessions.status({ all: true })).sessions, name)
    // Every other refusal of the server has an `error`.
    return isOpen
      ? context.json(await act(name, context))
      : context.json({ ok: false, message: NOT_OPEN, error: NOT_OPEN }, 404)
  }

  return new Hono()
    .get('/clients', async (context) => {
      const { totals } = await sessions.search({ limit: 0, totals: true, cached: true })
      const names = new Set([...CLIENTS.map(({ name }) => name), ...(totals?.clients ?? [])])
      return context.json([...names].map((name) => ({ name, label: labelOf(name) })))
    })
    .get('/status', async (context) => context.json(await sessions.status({ all: isOn(context.req.query('all')) })))
    .get('/warnings', async (context) => context.json((await sessions.search({ limit: 0 })).warnings))
    .get('/sessions/:client/:id', async (context) => {
      const result = await withConversation(context)
      if (!result.session) return refusal(withWarnings(context, result), 404, 'there is no such session')
      return withWarnings(context, result).json({ ...result.session, ...result.conversation })
    })
    .get('/sessions/:client/:id/steps/:step', async (context) => {
      const { session, step } = await sessions.show({ session: nameIn(context), step: context.req.param('step') })
      return step ? context.json(step) : refusal(context, 404, `there is no such ${session ? 'step' : 'session'}`)
    })
    .get('/sessions/:client/:id/messages', async (context) => {
      const { session, conversation } = await withConversation(context)
      if (!session || !conversation) return refusal(context, 404, 'there is no such session')
      const changed = changedMessages(conversation.messages, context.req.query('known'))
      return context.json({ session, recap: conversation.recap, ...changed })
    })
    .post('/hook', async (context) => {
      const payload = parseObject(await context.req.text())
      // An agent may act on its hook's answer, so a fault here goes only to the log.
      if (payload) await sessions.act('hook', { payload }).catch(logLostPost)
      return context.body(null, 200)
    })
    .post(
      '/sessions/:client/:id/jump',
      onOpen((session) => sessions.act('jump', { session })),
    )
    .post(
      '/sessions/:client/:id/dismiss',
      onOpen((session) => sessions.act('dismiss', { sessions: [session] })),
    )
    .post(
      '/sessions/:client/:id/snooze',
      onOpen(async (session, { req }) => sessions.act('snooze', { session, minutes: minutesIn(await req.text()) })),
    )
    .post(
      '/sessions/:client/:id/close',
      onOpen((session) => sessions.act('close', { session })),
    )
}

function minutesIn(body: string): number | undefined {
  const { minutes } = (body.trim() ? parseObject(body) : {}) ?? { minutes: null }
  if (minutes === undefined || typeof minutes === 'number') return minutes
  throw new UsageError('the body must be empty, or JSON such as {"minutes": 30}')
}
