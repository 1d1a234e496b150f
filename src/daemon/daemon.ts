// Puts the daemon together: one monitor, and the surfaces and services that follow it.

import { join } from 'node:path'
import { Monitor } from '../engine/live/monitor.ts'
import type { Perch } from '../engine/perch.ts'
import { keepCardsPushed } from '../features/cards/push.ts'
import { startAttention } from '../features/notify/service.ts'
import { Failure, messageOf } from '../model/errors.ts'
import { maskSecrets } from '../model/secrets.ts'
import { momentOf } from '../model/when.ts'
import { buildIn, isLaterBuild, isPackageChanged, PackageChanged } from '../system/build.ts'
import type { Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { warn } from '../ui/terminal/output.ts'
import { answerQuestions } from './listen.ts'
import { type Running, sessionQuestions } from './questions.ts'
import type { DaemonOptions } from './state.ts'
import { canStart, type Program, reinstalled, STOP_SIGNALS, type Successor } from './successor.ts'

const LOCK_CHECK_MS = 2000

type Stop = () => unknown

/** Runs until it is told to stop, or gives the daemon that is to take its place. The caller holds the daemon's lock. */
export async function runDaemon(
  perch: Perch,
  options: DaemonOptions,
  onUp: (running: Running) => void,
): Promise<Successor | undefined> {
  // Other programs' errors can quote a key, and people paste the log.
  const log = (message: string): void => warn(`${momentOf(Date.now())} ${maskSecrets(message)}`)
  const leave = new AbortController()
  const left = new Promise((resolve) => leave.signal.addEventListener('abort', resolve))
  /** What follows this daemon: another, a failure, or nothing when it was told to stop. */
  let next: Program | Error | undefined
  function end(outcome?: Program | Error): void {
    if (!leave.signal.aborted || !outcome) next = outcome
    leave.abort()
  }
  // Not `once`: Ctrl-C reaches a daemon that was handed over to twice, from the terminal and from its parent.
  const stopNow = (): void => end()
  for (const signal of STOP_SIGNALS) process.on(signal, stopNow)
  const kept = { ...options, added: [...options.added] }

  const monitor = new Monitor(perch, log)
  const stops: Stop[] = [() => monitor.close()]
  try {
    await monitor.settle()
    const server = await (await import('../surfaces/web/index.ts')).serve(perch, monitor, { ...options, log })
    stops.push(server.close)
    kept.port = server.port
    for (const dir of options.added) await server.add(dir).catch((error) => log(messageOf(error)))
    const running: Running = { pid: process.pid, url: server.url, port: server.port, auth: options.auth }

    // Services: each starts here and gives the function that stops it.
    stops.push(startAttention(perch, monitor, log), keepCardsPushed(perch, monitor, log))
    let desktops: { show(asker: Environment): Promise<string[]>; stop: Stop } | undefined
    let advice: string[] = []
    async function showDesktop(asker: Environment): Promise<void> {
      const { desktopsOf } = await import('../surfaces/desktop/index.ts')
      desktops ??= desktopsOf({ perch, monitor, log, boardUrl: server.url, quit: stopNow })
      kept.desktop = true
      advice = await desktops.show(asker)
    }
    stops.push(() => desktops?.stop())
    if (options.desktop) await showDesktop(perch.env)

    stops.push(
      await answerQuestions(perch.env, {
        ...sessionQuestions(perch, monitor),
        async join({ dir, desktop }, asker) {
          const url = dir ? await server.add(dir) : server.url
          if (dir && dir !== kept.dir && !kept.added.includes(dir)) kept.added.push(dir)
          if (desktop) await showDesktop(asker)
          return { ...running, url, advice }
        },
        async stop() {
          setImmediate(stopNow)
          return running
        },
        async handOver(program, { bundle, build }) {
          // Else two installed builds would take it from each other for ever.
          const isDue = build && (isPackageChanged(perch.env) || isLaterBuild(build, perch.env.build ?? ''))
          if (!isDue || buildIn(bundle) !== build || !(await canStart(program, perch.env))) return undefined
          setImmediate(end, program)
          return true
        },
      }),
    )
    // Without its lock, no command could find this daemon, and `start` would begin a second.
    const lockInode = (): number | undefined => statOf(join(perch.store.folder, 'daemon.lock'))?.ino
    const held = lockInode()
    const lockCheck = setInterval(() => {
      if (lockInode() !== held) end(new Failure('the daemon has stopped: its data folder, or daemon.lock, was deleted'))
    }, LOCK_CHECK_MS)
    stops.push(() => clearInterval(lockCheck))
    onUp(running)
    void monitor.outdated.then(async (reason) => {
      if (!(reason instanceof PackageChanged)) return end(new Failure(`the daemon has stopped: ${reason.message}`))
      const gone = `the daemon has stopped: ${perch.env.bundle} was removed, or no longer starts. Start perch again.`
      end((await reinstalled(perch.env, leave.signal)) ?? new Failure(gone))
    })
    await left
  } finally {
    for (const stop of stops.reverse()) await stop()
    for (const signal of STOP_SIGNALS) process.off(signal, stopNow)
  }
  if (next instanceof Error) throw next
  if (!next) return undefined
  log(`perch was upgraded or rebuilt: handing over to ${next.script}`)
  return { node: next.node, script: next.script, options: kept, variables: perch.env.variables }
}
