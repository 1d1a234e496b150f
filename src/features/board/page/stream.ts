// Follows /events. Every connection starts with the whole model, so nothing is missed across a gap.

import { useEffect, useState } from 'preact/hooks'
import { currentParams, go, withParams } from '../../../ui/page/address.tsx'
import { fetchWithToken } from '../../../ui/page/requests.ts'
import type { Connection } from '../../../ui/page/view.ts'
import { HEARTBEAT_MS, type Model, type Tick, type UnknownRepository } from '../types.ts'

export interface Stream {
  model: Model | null
  connection: Connection
  /** Why the address leads to no repository. `model` is then the default one's, so that the other views go on. */
  unresolved: string | null
}

const RETRY_MS = [500, 1000, 2000]
const SLOWEST_RETRY_MS = 4000
/** After the computer sleeps, a connection can look open and carry nothing. */
const SILENCE_MS = HEARTBEAT_MS * 2.5
/** A browser opens six connections to a server, for all its tabs together. Tabs past this number poll. */
const MOST_STREAMS = 4
const POLL_MS = 1500

export function useStream(repo: string | null | undefined): Stream {
  const [stream, setStream] = useState<Stream>({ model: null, connection: 'connecting', unresolved: null })
  useEffect(() => {
    function onFrame(frame: Model | Tick, unresolved: string | null): void {
      setStream(({ model }) => ({
        connection: 'live',
        model: frame.partial ? model && withTick(model, frame) : frame,
        unresolved,
      }))
      // A worktree's address leads to its repository, and would stop doing so once the worktree is removed.
      const isAlias = repo && !unresolved && !frame.partial && frame.repoPath !== repo
      if (isAlias && currentParams().repo === repo) go({ repo: frame.repoPath }, 'replaceState')
    }
    return follow(repo, onFrame, (connection) => setStream((last) => ({ ...last, connection })))
  }, [repo])
  return stream
}

function follow(
  repo: string | null | undefined,
  onFrame: (frame: Model | Tick, unresolved: string | null) => void,
  onBreak: (connection: Connection) => void,
): () => void {
  let request: AbortController
  let timer: ReturnType<typeof setTimeout>
  let failures = 0
  let isStopped = false
  const after = (ms: number, action: () => void): void => {
    clearTimeout(timer)
    timer = setTimeout(action, ms)
  }
  const hangUp = (): void => request.abort()
  function receive(data: string, unresolved: string | null): void {
    failures = 0
    after(SILENCE_MS, hangUp)
    onFrame(JSON.parse(data), unresolved)
  }
  async function connect(): Promise<void> {
    request = new AbortController()
    after(SILENCE_MS, hangUp)
    const { signal } = request
    const connection = await withSlot((hasSlot) => readEvents(repo, signal, receive, !hasSlot)).catch(
      (): Connection => 'lost',
    )
    hangUp()
    if (isStopped) return
    if (connection === 'live') return after(POLL_MS, connect)
    onBreak(connection)
    after(RETRY_MS[failures++] ?? SLOWEST_RETRY_MS, connect)
  }
  void connect()
  return () => {
    isStopped = true
    hangUp()
    clearTimeout(timer)
  }
}

/** Holds one of the slots that the tabs share while `use` runs, if one is free. */
async function withSlot(use: (hasSlot: boolean) => Promise<Connection>): Promise<Connection> {
  for (let slot = 0; slot < MOST_STREAMS; slot++) {
    const connection = await navigator.locks.request(
      `stream-${slot}`,
      { ifAvailable: true },
      (lock) => lock && use(true),
    )
    if (connection) return connection
  }
  return use(false)
}

/** Gives why the stream ended. Not an EventSource, which can neither send a header nor tell which status refused it. */
async function readEvents(
  repo: string | null | undefined,
  signal: AbortSignal,
  onData: (data: string, unresolved: string | null) => void,
  once: boolean,
): Promise<Connection> {
  const response = await fetchWithToken(withParams('/events', { repo }), { signal })
  const { ok, status, body } = response
  if (status === 401) return 'needsToken'
  if (status === 400 || status === 404) {
    if (!repo) return 'unknownRepository'
    const { error }: UnknownRepository = await response.json()
    // One frame only, so that the address is tried again soon.
    return readEvents(null, signal, (data) => onData(data, error), true)
  }
  if (!ok || !body) return 'lost'
  const reader = body.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ''
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n')
    rest = lines.pop() ?? ''
    for (const line of lines.filter((each) => each.startsWith('data:'))) {
      onData(line.slice('data:'.length), null)
      if (once) return 'live'
    }
  }
  return 'lost'
}

function withTick(model: Model, { partial: _, touched, compRecent, overlays, taskEvidence, ...changing }: Tick): Model {
  // An id such as "constructor" must not find what every object inherits.
  const own = <Value>(byId: Record<string, Value>, id: string): Value | undefined =>
    Object.hasOwn(byId, id) ? byId[id] : undefined
  const plan = model.plan.map((node) =>
    node.level === 'task'
      ? { ...node, evidence: own(taskEvidence, node.id) ?? node.evidence }
      : {
          ...node,
          touchedAt: own(touched, node.id) ?? node.touchedAt,
          recent: own(compRecent, node.id) ?? node.recent,
          overlay: own(overlays, node.id) ?? null,
        },
  )
  return { ...model, ...changing, plan }
}
