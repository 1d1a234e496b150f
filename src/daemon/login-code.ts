// A browser is started with a one-time code in place of the token, because its address goes on a command line.
import { createHmac, timingSafeEqual } from 'node:crypto'
import type { Environment } from '../system/environment.ts'
import { openInBrowser } from '../system/programs/desktop.ts'

/** Enough for a browser's first start, or for choosing a profile. */
export const CODE_MS = 5 * 60_000

/** Signed with the token, so any process that has the address can make one. */
export function loginCode(token: string, at: number): string {
  return `${at}.${createHmac('sha256', token).update(`login ${at}`).digest('base64url')}`
}

export function isSameSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)]
  return a.length === b.length && timingSafeEqual(a, b)
}

/** Gives a function that accepts each code once. One older than this server may have been used on the last. */
export function codeRedeemer(token: string): (code: string, now: number, uptimeMs: number) => boolean {
  const used = new Set<string>()
  return (code, now, uptimeMs) => {
    const at = Number.parseInt(code, 10)
    const isFresh = now - at <= Math.min(CODE_MS, uptimeMs) && !used.has(code)
    if (!isFresh || !isSameSecret(code, loginCode(token, at))) return false
    used.add(code)
    return true
  }
}

/** `url` is the board's address, with the token if it asks for one. */
export function openBoard(url: string, env: Environment, report: (message: string) => void): void {
  const address = new URL(url)
  const token = address.searchParams.get('token')
  address.searchParams.delete('token')
  if (token) address.searchParams.set('code', loginCode(token, Date.now()))
  openInBrowser(address, env, report)
}
