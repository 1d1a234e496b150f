// Starts a process of its own, with spaces and accents wherever a client may have them, and looks it up as a poll would.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { currentMachine } from '../../../engine/perch.ts'
import { CLOCK_SLACK_MS } from '../../../model/hook-activity.ts'
import type { Environment } from '../../../system/environment.ts'
import type { Machine } from '../../../system/machine.ts'
import { realFolder } from '../../../system/places.ts'
import { failed, type Outcome, passed } from './check.ts'

const SCRIPT = "require('node:fs').openSync(__filename); console.log('up'); process.stdin.resume()"
const VALUE = 'two words'

export async function tryProcesses(env: Environment, scratch: string): Promise<Outcome> {
  const folder = join(scratch, 'my café')
  const script = join(folder, 'stand in.cjs')
  mkdirSync(folder)
  writeFileSync(script, SCRIPT)
  const [args, startedAt] = [[script, '-C', folder], Date.now()]
  const variables = { ...env.variables, PERCH_SELFTEST: VALUE }
  const child = spawn(process.execPath, args, { cwd: folder, env: variables, windowsHide: true })
  const exited = once(child, 'exit')
  const pid = child.pid ?? 0

  function factsIn(machine: Machine): Record<string, boolean> {
    const found = machine.processes().find((each) => each.pid === pid)
    const cwd = machine.workingFolder(pid)
    const isScript = (path: string): boolean => basename(path) === basename(script)
    return {
      parent: found?.parent === process.pid,
      'start time': Math.abs((found?.startedAt ?? 0) - startedAt) < CLOCK_SLACK_MS,
      arguments: isDeepStrictEqual(machine.commandLine(pid).slice(1), args),
      folder: cwd !== null && realFolder(cwd).normalize() === realFolder(folder).normalize(),
      environment: machine.variables(pid, ['PERCH_SELFTEST']).PERCH_SELFTEST === VALUE,
      // Windows does not tell.
      ...(env.platform !== 'win32' && { 'open files': machine.openFiles(pid).some(isScript) }),
    }
  }

  let facts: Record<string, boolean>
  let lookUpMs: number
  try {
    await Promise.race([once(child.stdout, 'data'), exited])
    const askedAt = performance.now()
    facts = factsIn(await currentMachine(env))
    lookUpMs = Math.round(performance.now() - askedAt)
  } finally {
    child.kill()
    await exited
  }
  facts.exit = (await currentMachine(env)).process(pid) === undefined
  const [all, wrong] = [Object.keys(facts), Object.keys(facts).filter((name) => !facts[name])]
  if (wrong.length > 0) return failed(`wrong or missing: ${wrong.join(', ')}`)
  return passed(`read a process's ${all.join(', ')}; one look-up took ${lookUpMs} ms`)
}
