// A payload that a program posts goes through the spool, like any other hook.

import { existsSync } from 'node:fs'
import { postingClient, postText } from '../../clients/post.ts'
import { isObject } from '../../model/json.ts'
import { writeSpoolFile } from '../../system/spool/folder.ts'
import type { ActionResult } from '../api.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import type { Perch } from '../perch.ts'

export async function postHook(perch: Perch, payload: unknown, announce: () => Promise<void>): Promise<ActionResult> {
  const client = isObject(payload) && postingClient(payload)
  if (!client) return { ok: false, message: 'The payload tells of no session.' }
  const file = writeSpoolFile(perch.env, { client, posted: true }, Buffer.from(postText(payload)))
  // Whoever watches the store takes it first, and so can tell its subscribers which session changed.
  await announce()
  if (existsSync(file)) await takeSpool(perch)
  return { ok: true, message: 'Recorded.' }
}
