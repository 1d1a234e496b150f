// A temporary home, removed when the test ends, with two ways to run perch in it:
//   const sandbox = createSandbox()
//   sandbox.run('find', 'word')            the built CLI: { status, stdout, stderr }
//   sandbox.json('show', id)               the same with --json, parsed; throws unless it exits 0
//   await sandbox.status({ machine, now }) `status --json` in this process, on a machine and clock of your own
//   sandbox.open({ machine, now })         the Perch that the engine's functions take
//   sandbox.engine({ machine, now })       the session API in this process
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { Engine } from '../../src/engine/engine.ts'
import { openPerch } from '../../src/engine/perch.ts'
import { loadExtensions } from '../../src/features/index.ts'

export const EXTENSIONS = await loadExtensions()
export const TABLES = EXTENSIONS.flatMap(({ tables }) => tables ?? [])

/** `npm run test:faults` sets this, and takes minutes. */
export const IS_LONG = process.env.PERCH_FAULTS === 'long'

export const CLI = resolve(import.meta.dirname, '../..', process.env.PERCH_DIST ?? 'dist', 'cli.js')

/** A machine on which nothing runs but `processes`: `{ pid, name, cwd, args, variables, title, screen, locks, ... }`. */
export function fakeMachine(processes = []) {
  const table = processes.map((each) => ({
    name: '',
    parent: 1,
    startedAt: null,
    startTicks: null,
    tty: null,
    ...each,
  }))
  const find = (pid) => table.find((each) => each.pid === pid)
  return {
    process: find,
    processes: () => table,
    commandLine: (pid) => find(pid)?.args ?? [find(pid)?.name ?? ''],
    workingFolder: (pid) => find(pid)?.cwd ?? null,
    variables: (pid, names) =>
      Object.fromEntries(Object.entries(find(pid)?.variables ?? {}).filter(([name]) => names.includes(name))),
    openFiles: (pid) => find(pid)?.files ?? [],
    lockHolders: (paths) =>
      new Map(
        table.flatMap(({ pid, locks = [] }) => locks.filter((path) => paths.includes(path)).map((path) => [path, pid])),
      ),
    terminalTitle: (pid) => find(pid)?.title ?? null,
    terminalScreen: (pid) => find(pid)?.screen ?? null,
  }
}

/**
 * What ran in a terminal or in tmux ends a moment after it, and may still write, hence the retries. `rmSync` would not
 * list the folder again. Windows removes no file that is open and no folder that a process is in, so there what is left stays.
 */
export async function removeFolder(folder) {
  try {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  } catch (error) {
    if (process.platform !== 'win32') throw error
  }
}

/** `cleanUp` registers the removal; pass `afterAll` to share a sandbox between tests. */
export function createSandbox({ variables = {}, cleanUp = onTestFinished } = {}) {
  // Only the native one spells out a short name of Windows, such as RUNNER~1.
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'perch-')))
  // Node on Windows hands its own USERPROFILE to a child that is given none.
  const homes = { HOME: home, ...(process.platform === 'win32' && { USERPROFILE: home }) }
  const env = { PATH: process.env.PATH, ...homes, PERCH_HOME: join(home, 'perch-data'), TZ: 'UTC', ...variables }
  let opened
  cleanUp(() => {
    opened?.store.close()
    return removeFolder(home)
  })

  const runWith = (options, ...args) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd: home,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      ...options,
      env: { ...env, ...options.env },
    })
  const put = (how) => (path, content) => {
    const file = resolve(home, path)
    mkdirSync(dirname(file), { recursive: true })
    how(file, content)
    return file
  }
  function open({ machine = fakeMachine(), now } = {}) {
    opened ??= openPerch({ home, platform: process.platform, variables: env }, EXTENSIONS)
    return { ...opened, machine: async () => machine, now: () => now ?? Date.now() }
  }
  return {
    home,
    env,
    open,
    engine: (options) => new Engine(open(options)),
    runWith,
    run: (...args) => runWith({}, ...args),
    write: put(writeFileSync),
    append: put(appendFileSync),
    json(command, ...args) {
      const { status, stdout, stderr } = runWith({}, command, '--json', ...args)
      if (status !== 0) throw new Error(`perch ${command} exited ${status}: ${stderr}`)
      return JSON.parse(stdout)
    },
    async status(options) {
      const status = await new Engine(open(options)).status()
      if (status.warnings.length > 0) throw new Error(JSON.stringify(status.warnings))
      return status
    },
  }
}
