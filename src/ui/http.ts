// What every route shares.
import type { Context } from 'hono'
import { streamSSE } from 'hono/streaming'
import type { Answer } from '../engine/api.ts'
import { warningLines } from '../model/errors.ts'
import { asciiJson, clip, inert } from '../model/text.ts'

export function refusal(context: Context, status: 400 | 401 | 403 | 404 | 413 | 500, error: string): Response {
  return context.json({ ok: false, error }, status)
}

const WARNING_CHARS = 300

/** In a header, since a list has no key to hold them. */
export function withWarnings(context: Context, { warnings }: Answer): Context {
  const lines = warningLines(warnings).map((line) => clip(inert(line), WARNING_CHARS))
  if (lines.length > 0) context.header('x-perch-warnings', asciiJson(JSON.stringify(lines)))
  return context
}

/** The least time between two frames of a stream. */
export const FRAME_GAP_MS = 200

/** Sends each frame as an event of JSON. The signal aborts when the viewer leaves. */
export function eventStream(context: Context, frames: (signal: AbortSignal) => AsyncIterable<unknown>): Response {
  return streamSSE(context, async (stream) => {
    const viewer = new AbortController()
    stream.onAbort(() => viewer.abort())
    for await (const frame of frames(viewer.signal)) await stream.writeSSE({ data: JSON.stringify(frame) })
  })
}
