import { type Context, Hono } from 'hono'
import { type ActionResult, dismiss } from '../../engine/actions/dismiss.ts'
import { jumpTo } from '../../engine/actions/jump.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'

const NOT_OPEN = 'This session is not open.'

export function attentionRoutes(perch: Perch, monitor: Monitor): Hono {
  const acting = (act: (live: Live) => ActionResult | Promise<ActionResult>) => async (context: Context) => {
    const { client, id } = context.req.param()
    await monitor.refresh()
    const live = monitor.open.find(({ session }) => session.client === client && session.id === id)
    // Every other refusal of the server has an `error`.
    if (!live) return context.json({ ok: false, message: NOT_OPEN, error: NOT_OPEN }, 404)
    const outcome = await act(live)
    await monitor.refresh()
    return context.json(outcome)
  }
  const jump = acting((live) => jumpTo(perch, live))
  const dismissOne = acting((live) => dismiss(perch, [live]))
  return new Hono().post('/sessions/:client/:id/jump', jump).post('/sessions/:client/:id/dismiss', dismissOne)
}
