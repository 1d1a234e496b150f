// The token is kept in local storage: every tab of this port has it, and no other port.
import { currentParams, go } from './address.ts'

const KEY = 'perch-token'

export function fetchWithToken(path: string, init?: RequestInit): Promise<Response> {
  const token = localStorage.getItem(KEY)
  const headers: HeadersInit = token ? { authorization: `Bearer ${token}` } : {}
  return fetch(path, { ...init, headers, cache: 'no-store', referrerPolicy: 'origin' })
}

/** Trades what the address carries for the token. A wrong or outdated address leaves the stored one alone. */
export async function logIn(): Promise<void> {
  const { token, code } = currentParams()
  const response = await fetchWithToken('/login', { method: 'POST', body: JSON.stringify({ token, code }) })
  const answer: { token?: string | null } = await response.json()
  if (answer.token) localStorage.setItem(KEY, answer.token)
  // This screen may be shown to others.
  go({ token: null, code: null }, 'replaceState')
}
