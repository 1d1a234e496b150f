import { useEffect, useState } from 'preact/hooks'
import { messageOf } from '../../model/errors.ts'
import { fetchWithToken } from './token.ts'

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
