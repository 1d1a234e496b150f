// One file of the spool: a line of ours, and a client's payload.

import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import type { HookParser } from '../../clients/client.ts'
import { messageOf } from '../../model/errors.ts'
import type { Delivery } from '../../model/hooks.ts'
import { isObject, type Json, number, parseObject, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { clip } from '../../model/text.ts'
import { clientNamed } from '../ingest/roots.ts'

export interface Spooled extends Delivery {
  client: string
  /** Undefined for a post. */
  parse: HookParser | undefined
  event: string | undefined
  order: number
  payload: Json
}

/** Reads JSON that ends in the middle, as far as it goes. */
export type Salvage = (text: string) => unknown

/** Gives an error that says what is wrong with the file. Rejects only if the client's parser cannot be imported. */
export async function readSpoolFile(path: string, salvage: Salvage | undefined): Promise<Spooled | Error> {
  let read: ReturnType<typeof readPayload>
  try {
    read = readPayload(path, salvage)
  } catch (error) {
    return new Error(messageOf(error))
  }
  return { ...read, parse: read.posted ? undefined : await clientNamed(read.client)?.hooks?.parser() }
}

function readPayload(path: string, salvage: Salvage | undefined): Omit<Spooled, 'parse'> {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error('it is not a file')
  if (stats.size > LIMITS.lineBytes) throw new Error('it is too large')
  const bytes = readFileSync(path)
  const headerEnd = bytes.indexOf('\n')
  const header = parseObject(bytes.toString('utf8', 0, headerEnd))
  const client = string(header?.client)
  if (!header || !client) throw new Error('its first line names no client')
  const posted = header.posted === true
  if (!posted && !clientNamed(client)?.hooks)
    throw new Error(`perch knows no hooks of "${clip(client, LIMITS.titleChars)}"`)

  const text = new TextDecoder().decode(bytes.subarray(headerEnd + 1)).trim()
  const payload = parseObject(text) ?? (mayBeCut(stats.size) ? salvage?.(text) : undefined)
  if (!isObject(payload)) throw new Error('its payload is not a JSON object')
  const pid = number(header.pid) ?? 0
  return {
    ...{ client, posted, payload, event: string(header.event), order: number(header.order) ?? 0 },
    at: Math.round(stats.mtimeMs),
    digest: createHash('sha256')
      .update(`${string(header.event)}\n${text}`)
      .digest('base64')
      .slice(0, 16),
    // A hook that outlives its client is adopted by process 1.
    process: pid > 1 ? { pid, startTicks: string(header.startTicks) } : undefined,
  }
}

/** Writers cut a long payload, whose bulk is a file's content or a tool's output, and comes late in it. */
export function mayBeCut(bytes: number): boolean {
  return bytes >= LIMITS.hookBytes
}

export async function loadSalvage(): Promise<Salvage> {
  return (await import('jsonc-parser')).parse
}
