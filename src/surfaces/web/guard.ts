// Sessions hold private text: only this user's browser and scripts get past here.

import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Context, Hono, type MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { deleteCookie, getCookie } from 'hono/cookie'
import { isSameSecret } from '../../daemon/login-code.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { readText } from '../../system/files.ts'
import { refusal } from '../../ui/http.ts'

const HEADERS = {
  'content-security-policy': "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
}

const PUBLIC = /^\/(whoami$|login$|assets\/)/
export const NEEDS_TOKEN = 'a token is needed: open the address that `perch board` prints'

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

/** Kept across restarts, so that an open page and a script go on working. */
export function storedToken(folder: string): string {
  const file = join(folder, 'token')
  const known = readText(file)?.trim()
  if (known && /^[\w-]{16,}$/.test(known)) return known
  const token = randomBytes(24).toString('base64url')
  writeFileSync(file, `${token}\n`, { mode: 0o600 })
  return token
}

/** A page elsewhere can make a browser call this server, even under a name of its own that resolves here. */
function localOnly(port: number): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host)
  return async (context, next) => {
    const { host = '', origin } = context.req.header()
    if (!hosts.includes(host.toLowerCase())) return refusal(context, 403, 'this Host is not allowed')
    if (origin !== undefined && !hosts.some((each) => origin === `http://${each}`)) {
      return refusal(context, 403, 'this Origin is not allowed')
    }
    return next()
  }
}

function tokenRequired(token: string, port: number): MiddlewareHandler {
  return async (context, next) => {
    const { req } = context
    const bearer = req.header('authorization')?.match(/^Bearer (.+)$/i)?.[1]
    const offered = [req.query('token'), bearer, req.header('x-agenttrail-token')]
    if (offered.some((each) => each && isSameSecret(each, token))) {
      clearCookies(context, token, port)
      return next()
    }
    // A browser cannot add a header when it opens a bookmark. The page holds no data until it asks with the token.
    const isPage = req.path === '/' && req.header('accept')?.includes('text/html')
    return isPage || PUBLIC.test(req.path) ? next() : refusal(context, 401, NEEDS_TOKEN)
  }
}

/** Earlier versions kept the token in this cookie, which browsers send to every port of localhost. */
export function cookieName(port: number): string {
  return `perch-${port}`
}

/** Also those set on other ports, unless they belong to another perch, which trades its own for the token. */
export function clearCookies(context: Context, token: string | null, port: number): void {
  for (const [name, value] of Object.entries(getCookie(context))) {
    const isOurs = name === cookieName(port) || (/^perch-\d+$/.test(name) && token && isSameSecret(value, token))
    if (isOurs) deleteCookie(context, name)
  }
}
