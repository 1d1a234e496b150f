// Follows one of the daemon's event streams. Each connection starts with the whole state, so a gap loses nothing.

import { HEARTBEAT_MS } from '../events.ts'
import { retryMs } from './asking.ts'
import { fetchWithToken } from './requests.ts'
import type { Connection } from './view.ts'

export interface Follower<Frame, Refusal = unknown> {
  onFrame(frame: Frame): void
  /** With what the server answered, if it refused. */
  onBreak(connection: Connection, refusal?: Refusal): void
  /** Wraps each connection. One that is told `once` ends after its first frame, so the stream is polled. */
  around?(read: (once: boolean) => Promise<Ending<Refusal>>): Promise<Ending<Refusal>>
}

export interface Ending<Refusal> {
  connection: Connection
  refusal?: Refusal
}

/** After the computer sleeps, a connection can look open and carry nothing. */
export const SILENCE_MS = HEARTBEAT_MS * 2.5
const POLL_MS = 1500
const REFUSALS: Record<number, Connection> = { 400: 'unknownRepository', 401: 'needsToken', 404: 'unknownRepository' }

/** Connects again after each break, until the function that it gives is called. */
export function follow<Frame, Refusal>(path: string, follower: Follower<Frame, Refusal>): () => void {
  const { onFrame, onBreak, around = (read) => read(false) } = follower
  let request: AbortController
  let timer: ReturnType<typeof setTimeout>
  let failures = 0
  let isStopped = false
  const after = (ms: number, action: () => void): void => {
    clearTimeout(timer)
    timer = setTimeout(action, ms)
  }
  const hangUp = (): void => request.abort()
  function receive(data: string): void {
    failures = 0
    after(SILENCE_MS, hangUp)
    onFrame(JSON.parse(data))
  }
  async function connect(): Promise<void> {
    request = new AbortController()
    after(SILENCE_MS, hangUp)
    const { signal } = request
    const { connection, refusal } = await around((once) => readEvents(path, signal, receive, once)).catch(
      (): Ending<Refusal> => ({ connection: 'lost' }),
    )
    hangUp()
    if (isStopped) return
    if (connection === 'live') return after(POLL_MS, connect)
    onBreak(connection, refusal)
    after(retryMs(failures++), connect)
  }
  void connect()
  return () => {
    isStopped = true
    hangUp()
    clearTimeout(timer)
  }
}

/** Gives why the stream ended. Not an EventSource, which can neither send a header nor tell which status refused it. */
async function readEvents<Refusal>(
  path: string,
  signal: AbortSignal,
  onData: (data: string) => void,
  once: boolean,
): Promise<Ending<Refusal>> {
  const response = await fetchWithToken(path, { signal })
  if (!response.ok || !response.body) {
    return { connection: REFUSALS[response.status] ?? 'lost', refusal: await response.json() }
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ''
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n')
    rest = lines.pop() ?? ''
    for (const line of lines.filter((each) => each.startsWith('data:'))) {
      onData(line.slice('data:'.length))
      if (once) return { connection: 'live' }
    }
  }
  return { connection: 'lost' }
}
