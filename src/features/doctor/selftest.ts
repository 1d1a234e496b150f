// Sends one turn the way a client does, through the installed form of the hook, into a store that is thrown away.

import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CLIENTS } from '../../clients/index.ts'
import type { Status } from '../../engine/api.ts'
import { releaseClosedDatabases } from '../../system/closed-databases.ts'
import type { Environment } from '../../system/environment.ts'
import { hookCommand, prepareSpool } from '../../system/spool/command.ts'
import type { Input } from '../../ui/terminal/command.ts'

interface Selftest {
  figures: Record<string, number>
  /** The figures as text. */
  line: string
  ok: boolean
}

/** PowerShell can take many seconds to start, the first time and on a busy machine. */
const HOOK_TIMEOUT_MS = 30_000
/** All that the hook needs. The rest could lead to the user's own sessions or config. */
const KEPT = /^(PATH|PATHEXT|SystemRoot|ComSpec)$/i

export async function selftest(outer: Environment, open: Input['engine']): Promise<Selftest> {
  const home = mkdtempSync(join(tmpdir(), 'perch-selftest-'))
  const kept = Object.entries(outer.variables).filter(([name]) => KEPT.test(name))
  const variables = { ...Object.fromEntries(kept), HOME: home, PERCH_HOME: join(home, 'perch') }
  try {
    return await sendTurn({ ...outer, home, variables }, open)
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}

async function sendTurn(env: Environment, open: Input['engine']): Promise<Selftest> {
  prepareSpool(env)
  const engine = await open({}, env)
  const { perch } = engine
  const client = CLIENTS[0]?.name ?? ''
  const id = crypto.randomUUID()
  async function send(event: string, fields: object): Promise<Status> {
    const input = JSON.stringify({ session_id: id, cwd: env.home, hook_event_name: event, ...fields })
    const command = hookCommand(env, client, { windowsShell: 'cmd' })
    spawnSync(command, { shell: true, input, env: env.variables, timeout: HOOK_TIMEOUT_MS, windowsHide: true })
    return engine.status()
  }
  try {
    const during = await send('UserPromptSubmit', { prompt: 'Say hello' })
    const after = await send('Stop', { last_assistant_message: 'Hello.' })
    const { done: completed = 0, working = 0 } = after.counts[client] ?? {}
    const wasFollowed = during.counts[client]?.working === 1 && after.sessions[0]?.detail === 'completed'
    const added = perch.extensions.flatMap((each) => each.selftest?.(perch, after) ?? [])
    const figures = Object.assign({ completed, working }, ...added.map((each) => each.figures))
    return {
      figures,
      line: Object.entries(figures)
        .map(([name, value]) => `${name}=${value}`)
        .join(' '),
      ok: wasFollowed && completed === 1 && working === 0 && added.every(({ ok }) => ok),
    }
  } finally {
    await engine.close()
    await releaseClosedDatabases()
  }
}
