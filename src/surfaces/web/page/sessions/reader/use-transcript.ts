// A session's messages, kept up to date.
import { useEffect, useRef, useState } from 'preact/hooks'
import { messageOf } from '../../../../../model/errors.ts'
import type { Recap } from '../../../../../model/recap.ts'
import type { Message, Session } from '../../../../../model/session.ts'
import { withParams } from '../../../../../ui/page/address.tsx'
import { request, sessionPath } from '../../../../../ui/page/requests.ts'
import type { ChangedMessages } from '../../../changed-messages.ts'

export interface Transcript {
  session: Session
  recap: Recap
  /** One that has not changed stays the same object, so what is worked out from it can be cached. */
  messages: Message[]
  known: string
}

type Update = Pick<Transcript, 'session' | 'recap'> & ChangedMessages

interface Read {
  transcript?: Transcript | undefined
  /** Why the last read failed. `transcript` is then from an earlier one. */
  error?: string
}

const RETRY_MS = 3000
/** A busy session changes all the time, and reading a long one should take only a small share of the daemon's. */
const REST_PER_MS_READ = 3
const MAX_REST_MS = 2000

/** Reads again when `version` changes. A read under way is left to finish, or a busy session would never be shown. */
export function useTranscript(client: string, id: string, version: unknown): Read {
  const [read, setRead] = useState<Read>({})
  const refresh = useRef(() => {})
  useEffect(() => {
    const closed = new AbortController()
    const { signal } = closed
    let transcript: Transcript | undefined
    let [isReading, isOutdated] = [false, false]
    refresh.current = async () => {
      isOutdated = true
      if (isReading) return
      isReading = true
      while (isOutdated && !signal.aborted) {
        isOutdated = false
        const began = performance.now()
        try {
          const path = withParams(`${sessionPath({ client, id })}/messages`, { known: transcript?.known })
          transcript = updated(transcript?.messages ?? [], await request<Update>(path, { signal }))
          setRead({ transcript })
          await rest(Math.min((performance.now() - began) * REST_PER_MS_READ, MAX_REST_MS))
        } catch (error) {
          if (!signal.aborted) setRead({ transcript, error: messageOf(error) })
          isOutdated = true
          await rest(RETRY_MS)
        }
      }
      isReading = false
    }
    return () => closed.abort()
  }, [client, id])
  useEffect(() => void refresh.current(), [client, id, version])
  return read
}

const rest = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

function updated(before: Message[], { kept, messages: sent, ...rest }: Update): Transcript {
  const tail = sent.map((message, index) => {
    const old = before[kept + index]
    return old && JSON.stringify(old) === JSON.stringify(message) ? old : message
  })
  const messages = before.slice(0, kept).concat(tail)
  const isSame = messages.length === before.length && messages.every((message, index) => message === before[index])
  return { ...rest, messages: isSame ? before : messages }
}
