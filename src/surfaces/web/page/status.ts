// The open sessions, live. A browser opens only six connections to a server, so one tab listens and tells the others.

import { useLayoutEffect, useState } from 'preact/hooks'
import type { StatusFrame } from '../../../ui/events.ts'
import { follow, SILENCE_MS } from '../../../ui/page/events.ts'
import type { Connection } from '../../../ui/page/view.ts'

export interface Status {
  connection: Connection
  /** The last that came, which stays through a break. */
  frame?: StatusFrame
}

/** Of the lock that the listening tab holds, and of the channel that it speaks on. */
const NAME = 'perch-status'

export function useStatus(): Status {
  const [status, setStatus] = useState<Status>({ connection: 'connecting' })
  useLayoutEffect(() => share((news) => setStatus((before) => ({ ...before, ...news }))), [])
  return status
}

/** The tab that was opened or looked at last takes the lock, so it never depends on one that the browser put to sleep. */
function share(onNews: (news: Status) => void): () => void {
  const channel = new BroadcastChannel(NAME)
  let turn = new AbortController()
  let silence: ReturnType<typeof setTimeout>

  function hear(news: Status): void {
    clearTimeout(silence)
    silence = setTimeout(() => {
      onNews({ connection: 'lost' })
      askForLock(true)
    }, SILENCE_MS)
    onNews(news)
  }
  function tell(news: Status): void {
    channel.postMessage(news)
    hear(news)
  }
  async function listen(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return
    const stop = follow<StatusFrame, unknown>('/status/events', {
      onFrame: (frame) => tell({ connection: 'live', frame }),
      onBreak: (connection) => tell({ connection }),
    })
    await new Promise((resolve) => signal.addEventListener('abort', resolve))
    stop()
  }
  function askForLock(steal: boolean): void {
    turn.abort()
    turn = new AbortController()
    const { signal } = turn
    navigator.locks
      .request(NAME, steal ? { steal } : { signal }, () => listen(signal))
      // Another tab took it. This one queues, for when that one closes.
      .catch(() => signal.aborted || askForLock(false))
  }
  const onShown = (): void => void (document.hidden || askForLock(true))

  channel.onmessage = ({ data }) => hear(data)
  document.addEventListener('visibilitychange', onShown)
  askForLock(true)
  return () => {
    document.removeEventListener('visibilitychange', onShown)
    clearTimeout(silence)
    turn.abort()
    channel.close()
  }
}
