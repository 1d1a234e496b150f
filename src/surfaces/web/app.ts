import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { Failure, messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { localOnly, refusal, tokenRequired } from './guard.ts'

const HEADERS = {
  'content-security-policy': "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
}

/** Puts `routes` behind the guards. Without a token, any local program may ask. */
export function guarded(routes: Hono[], port: number, token: string | null, log: (message: string) => void): Hono {
  const app = new Hono().use(localOnly(port), (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value)
    return next()
  })
  if (token) app.use(tokenRequired(token, port))
  const tooLarge = `the body is larger than ${LIMITS.requestBytes} bytes`
  app.post('*', bodyLimit({ maxSize: LIMITS.requestBytes, onError: (context) => refusal(context, 413, tooLarge) }))
  for (const each of routes) app.route('/', each)
  return app
    .notFound((context) => context.body(null, 404))
    .onError((error, context) => {
      if (error instanceof Failure) return refusal(context, 400, error.message)
      log(`${context.req.method} ${context.req.path}: ${messageOf(error)}`)
      return refusal(context, 500, messageOf(error))
    })
}
