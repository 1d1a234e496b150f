// Requests to the daemon, and the token that they carry.
import { useEffect, useRef, useState } from 'preact/hooks'
import { messageOf } from '../../model/errors.ts'
import { currentParams, go } from './address.tsx'
import { type Asking, keepAsking } from './asking.ts'
import { noteFailure } from './failed-reads.ts'

export interface Answer<Value> {
  value?: Value | undefined
  error?: string
  /** What it answers, which is an earlier path while a new one is being asked for. */
  path?: string
}

interface Options<Value> {
  delayMs?: number
  /** In place of a plain request, for an answer that builds on the one before. */
  read?(path: string, signal: AbortSignal, before: Value | undefined): Promise<Value>
}

class Refusal extends Error {
  readonly status: number

  constructor(message: string, status: number) {
    super(message)
    this.status = status
  }
}

export function sessionPath({ client, id }: { client: string; id: string }): string {
  return `/sessions/${encodeURIComponent(client)}/${encodeURIComponent(id)}`
}

/** Throws the server's own words for a refusal. */
export async function request<Value>(path: string, init?: RequestInit): Promise<Value> {
  const response = await fetchWithToken(path, init).catch(() => {
    throw new Error('perch is not answering.')
  })
  if (response.ok) return response.json()
  const refusal = await response.json().catch(() => ({}))
  throw new Refusal(refusal.error ?? refusal.message ?? `perch answered ${response.status}.`, response.status)
}

/**
 * Asks `delayMs` after `path` changes, and again when `version` does. The last answer stays on show meanwhile, and
 * also through a failure, which the frame tells of and which is tried again. With no `path`, nothing is asked.
 */
export function useAnswer<Value>(
  path: string | undefined,
  version?: unknown,
  { delayMs = 0, read = (path, signal) => request(path, { signal }) }: Options<Value> = {},
): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({})
  const asking = useRef<Asking | undefined>(undefined)
  useEffect(() => {
    if (path === undefined) return
    let value: Value | undefined
    const own = keepAsking(async (signal) => {
      try {
        value = await read(path, signal, value)
        if (signal.aborted) return true
        setAnswer({ path, value })
        noteFailure(own)
        return true
      } catch (error) {
        if (signal.aborted) return true
        // A request that was answered before is not a wrong one.
        const isFinal = error instanceof Refusal && (error.status === 404 || (error.status === 400 && !value))
        if (isFinal) value = undefined
        setAnswer({ path, value, error: messageOf(error) })
        noteFailure(own, isFinal ? undefined : messageOf(error))
        return isFinal
      }
    }, delayMs)
    asking.current = own
    return () => {
      own.stop()
      noteFailure(own)
    }
  }, [path])
  useEffect(() => {
    const again = (): void => asking.current?.again()
    if (!document.hidden) return again()
    // A tab that nobody sees catches up when it is shown.
    document.addEventListener('visibilitychange', again, { once: true })
    return () => document.removeEventListener('visibilitychange', again)
  }, [version])
  return answer
}

/** The token is kept in local storage: every tab of this port has it, and no other port. */
const TOKEN_KEY = 'perch-token'

export function fetchWithToken(path: string, init?: RequestInit): Promise<Response> {
  const token = localStorage.getItem(TOKEN_KEY)
  const headers: HeadersInit = token ? { authorization: `Bearer ${token}` } : {}
  return fetch(path, { ...init, headers, cache: 'no-store', referrerPolicy: 'origin' })
}

/** Trades what the address carries for the token. A wrong or outdated address leaves the stored one alone. */
export async function logIn(): Promise<void> {
  const { token, code } = currentParams()
  const response = await fetchWithToken('/login', { method: 'POST', body: JSON.stringify({ token, code }) })
  const answer: { token?: string | null } = await response.json()
  if (answer.token) localStorage.setItem(TOKEN_KEY, answer.token)
  // This screen may be shown to others.
  go({ token: null, code: null }, 'replaceState')
}
