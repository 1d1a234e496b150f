// A payload that a program posts goes through the spool, like any other hook.
import { existsSync } from 'node:fs'
import { postingClient, postText } from '../../clients/post.ts'
import { isObject } from '../../model/json.ts'
import { writeSpoolFile } from '../../system/spool/folder.ts'
import type { ActionResult } from '../api.ts'
import type { Engine } from '../engine.ts'
import { takeSpool } from '../hooks/take-spool.ts'

export async function postHook(engine: Engine, payload: unknown): Promise<ActionResult> {
  const client = isObject(payload) && postingClient(payload)
  if (!client) return { ok: false, message: 'The payload tells of no session.' }
  const file = writeSpoolFile(engine.perch.env, { client, posted: true }, Buffer.from(postText(payload)))
  // Whoever watches the store takes it first, and so can tell its subscribers which session changed.
  await engine.announceChange({ openOnly: true })
  if (existsSync(file)) await takeSpool(engine.perch)
  return { ok: true, message: 'Recorded.' }
}
