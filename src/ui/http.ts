// What every route shares.
import type { Context } from 'hono'

export function refusal(context: Context, status: 400 | 401 | 403 | 404 | 413 | 500, error: string): Response {
  return context.json({ ok: false, error }, status)
}
