// Requests to the daemon, and the token that they carry.
import { useEffect, useState } from 'preact/hooks'
import { messageOf } from '../../model/errors.ts'
import { currentParams, go } from './address.tsx'

export interface Answer<Value> {
  value?: Value | undefined
  error?: string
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
  throw new Error(refusal.error ?? refusal.message ?? `perch answered ${response.status}.`)
}

/** Asks again when `path` or `version` changes. The last answer stays on show meanwhile. */
export function useAnswer<Value>(path: string, version?: unknown, delayMs = 0): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({})
  useEffect(() => {
    const outdated = new AbortController()
    const { signal } = outdated
    const ask = async (): Promise<void> => {
      const next = await request<Value>(path, { signal }).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      )
      if (!signal.aborted) setAnswer(next)
    }
    const timer = setTimeout(ask, delayMs)
    return () => {
      clearTimeout(timer)
      outdated.abort()
    }
  }, [path, version, delayMs])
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
