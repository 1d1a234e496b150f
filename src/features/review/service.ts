// The review's route, which the page reads.
import { Hono } from 'hono'
import { refusal } from '../../ui/http.ts'
import { isOn } from '../../ui/search-options.ts'
import type { FeatureContext, Service } from '../feature.ts'
import { reviewOf } from './read.ts'

export function start({ sessions, env }: FeatureContext): Service {
  const routes = new Hono().get('/sessions/:client/:id/review', async (context) => {
    const diffs = isOn(context.req.query('diff'))
    const review = await reviewOf({ sessions, env: env() }, context.req.param(), { diffs })
    return review ? context.json(review) : refusal(context, 404, 'there is no such session')
  })
  return { routes }
}
