// `perch hook`: puts an event in the spool. It runs inside an agent's hook, so it loads neither the config nor the store.

import { basename } from 'node:path'
import { CLIENTS } from '../../clients/index.ts'
import { parseObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isShell } from '../../model/shell.ts'
import type { Environment } from '../../system/environment.ts'
import type { ProcessInfo } from '../../system/machine.ts'
import { processTable } from '../../system/processes/table.ts'
import { writeSpoolFile } from '../../system/spool/folder.ts'
import { unlessProbeFails } from '../live/failed-probes.ts'

const LONG_TEXT_CHARS = LIMITS.hookBytes / 16

/** With no name, it is the first client's. An unknown name is spooled too, so that `doctor` reports it. */
export async function recordOwnHook(env: Environment, name: string | undefined, payload: Buffer): Promise<void> {
  const client = name ?? CLIENTS[0]?.name ?? ''
  // The event counts without its process too.
  const own = await unlessProbeFails(() => clientProcess(env, client))
  writeSpoolFile(env, { client, pid: own?.pid, startTicks: own?.startTicks ?? undefined }, bounded(payload))
}

async function clientProcess(env: Environment, client: string): Promise<ProcessInfo | undefined> {
  const table = await processTable(env.platform)
  let caller = table.process(process.ppid)
  while (caller && isShell(caller.name)) caller = table.process(caller.parent)
  // Only the client's own process is recorded: a script that pipes in a payload may end long before the session.
  const words = caller ? [caller.name, ...table.commandLine(caller.pid).slice(0, 3)] : []
  return words.some((word) => basename(word) === client) ? caller : undefined
}

/** Shortens the long texts of a payload past the limit, which loses less than cutting off its end. */
function bounded(payload: Buffer): Buffer {
  const parsed = payload.length > LIMITS.hookBytes && parseObject(payload.toString())
  const shorten = (_: string, value: unknown) => (typeof value === 'string' ? value.slice(0, LONG_TEXT_CHARS) : value)
  try {
    return (parsed ? Buffer.from(JSON.stringify(parsed, shorten)) : payload).subarray(0, LIMITS.hookBytes)
  } catch {
    return payload.subarray(0, LIMITS.hookBytes) // It nests too deeply to be written again.
  }
}
