// Where the page gets the token. It keeps it in local storage, which unlike a cookie belongs to one port.
import type { Socket } from 'node:net'
import type { HttpBindings } from '@hono/node-server'
import { Hono } from 'hono'
import { getCookie } from 'hono/cookie'
import { codeRedeemer, isSameSecret } from '../../daemon/login-code.ts'
import { parseObject, string } from '../../model/json.ts'
import { peerUid } from '../../system/socket-owner.ts'
import { refusal } from '../../ui/http.ts'
import { clearCookies, cookieName, NEEDS_TOKEN } from './guard.ts'

/** Another user could read a code on the browser's command line, and be here first. */
function mayRedeem(socket: Socket): boolean {
  // On these systems other users cannot read that command line: see system/programs/desktop.ts.
  if (process.platform === 'darwin' || process.platform === 'win32') return true
  const uid = peerUid(socket)
  // Root can read the token's file anyway, and may be relaying for a browser outside a virtual machine.
  return uid !== undefined && (uid === process.geteuid?.() || uid === 0)
}

export function loginRoutes(token: string | null, port: number): Hono {
  if (!token) {
    return new Hono().post('/login', (context) => {
      clearCookies(context, token, port)
      return context.json({ token })
    })
  }
  const redeem = codeRedeemer(token)
  return new Hono().post('/login', async (context) => {
    const body = parseObject(await context.req.text())
    const { socket } = (context.env as HttpBindings).incoming
    const code = string(body?.code)
    const offered = [string(body?.token), getCookie(context, cookieName(port))]
    // In this order, so that another user's attempt does not use the code up.
    const hasCode = code && mayRedeem(socket) && redeem(code, Date.now(), performance.now())
    const hasToken = offered.some((each) => each && isSameSecret(each, token))
    clearCookies(context, token, port)
    return hasCode || hasToken ? context.json({ token }) : refusal(context, 401, NEEDS_TOKEN)
  })
}
