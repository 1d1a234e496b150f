// The open sessions as a stream, which keeps the page current: docs/http.md.

import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { Hono } from 'hono'
import type { Update } from '../../engine/api.ts'
import type { DaemonContext } from '../../features/feature.ts'
import { HEARTBEAT_MS, type StatusFrame } from '../../ui/events.ts'
import { eventStream, FRAME_GAP_MS } from '../../ui/http.ts'
import { NO_VERSIONS, versionsAfter } from './versions.ts'

export function statusEvents({ follow, now }: DaemonContext): { routes: Hono; stop(): void } {
  const id = randomBytes(4).toString('hex')
  const updates = new EventEmitter().setMaxListeners(0)
  let latest: Update | undefined
  let versions = NO_VERSIONS
  const stop = follow((update) => {
    versions = versionsAfter(versions, latest, update)
    latest = update
    updates.emit('update')
  })

  /** Each frame is made when it is due, so a slow viewer skips states but never the last. */
  async function* frames(signal: AbortSignal): AsyncGenerator<StatusFrame> {
    while (!signal.aborted) {
      const shown = latest
      if (shown) {
        const { isCurrent, indexing, sessions } = shown
        yield { id, now: now(), ...versions, isCurrent, indexing, sessions }
      }
      await delay(FRAME_GAP_MS)
      if (latest !== shown) continue
      const heartbeat = setTimeout(() => updates.emit('update'), HEARTBEAT_MS)
      // It rejects when the viewer leaves, which ends the loop.
      await once(updates, 'update', { signal }).catch(() => {})
      clearTimeout(heartbeat)
    }
  }

  const routes = new Hono().get('/status/events', (context) => eventStream(context, frames))
  return { routes, stop }
}
