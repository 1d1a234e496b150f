// The daemon's life: one engine that watches, the features and surfaces that follow it, and the socket.

import { join } from 'node:path'
import type { SessionApi } from '../engine/api.ts'
import { loadConfig } from '../engine/config.ts'
import type { Engine } from '../engine/engine.ts'
import { type Root, rootsOf } from '../engine/ingest/roots.ts'
import type { DaemonContext, Service } from '../features/feature.ts'
import { Failure, messageOf } from '../model/errors.ts'
import { maskSecrets } from '../model/secrets.ts'
import { momentOf } from '../model/time.ts'
import { buildIn, isLaterBuild, isPackageChanged, PackageChanged } from '../system/build.ts'
import type { Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { warn } from '../ui/terminal/output.ts'
import type { Program, Running } from './ask.ts'
import { answerQuestions } from './listen.ts'
import { contextOf, startServices } from './services.ts'
import type { DaemonOptions } from './successor.ts'
import { canStart, reinstalled, STOP_SIGNALS, type Successor } from './successor.ts'

const LOCK_CHECK_MS = 2000
const LOGIN_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']

type Stop = () => unknown

/** The surfaces that run in the daemon. They lie above it, so its caller hands them in. */
export interface Surfaces {
  serve(
    context: DaemonContext,
    options: { port: number; auth: boolean },
    start: (port: number) => Promise<Required<Service>>,
  ): Promise<Served>
  desktop(context: DesktopContext): Promise<Desktops>
}

export interface DesktopContext extends DaemonContext {
  boardUrl: string
  /** What the features add to the desktop. */
  additions: Required<Service>['desktop']
  quit(): void
}

export interface Served {
  port: number
  /** The page's address, with the token. */
  url: string
  /** Serves one more repository, and gives its address. */
  add(dir: string): Promise<string>
  close(): Promise<void>
}

export interface Desktops {
  /** True while the tray and its windows are up, with nothing missing. */
  isComplete(): boolean
  /** Starts them afresh unless they are complete. Gives what is missing, and what to do about it. */
  show(): Promise<string[]>
  stop(): void
}

/** Other programs' errors can quote a key, and people paste the log. */
export function log(message: string): void {
  warn(`${momentOf(Date.now())} ${maskSecrets(message)}`)
}

/** Runs until it is told to stop, or gives the daemon that is to take its place. The caller holds the daemon's lock. */
export async function runDaemon(
  engine: Engine,
  surfaces: Surfaces,
  options: DaemonOptions,
  onUp: (running: Running) => void,
): Promise<Successor | undefined> {
  const { perch } = engine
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
  const kept = { ...options, added: [], isHandedOver: true }

  const context = contextOf(engine, log)
  const stops: Stop[] = []
  try {
    await engine.watch()
    let services: Required<Service>
    const server = await surfaces.serve(context, options, async (port) => {
      const { dir, isHandedOver } = options
      services = await startServices({ ...context, engine, port, dir, isHandedOver, isDemo: false })
      return services
    })
    stops.push(server.close)
    kept.port = server.port
    for (const dir of options.added) await server.add(dir).catch((error) => log(messageOf(error)))
    // The address names the repository, so that a bookmark still leads to it when another is named first.
    const address = options.dir && !options.isHandedOver ? await server.add(options.dir) : server.url
    const running: Running = { pid: process.pid, url: server.url, port: server.port, auth: options.auth }

    let desktops: Desktops | undefined
    let advice: string[] = []
    async function showDesktop(asker: Environment): Promise<void> {
      const loaded = await surfaces.desktop({
        ...context,
        boardUrl: server.url,
        additions: services.desktop,
        quit: stopNow,
      })
      desktops ??= loaded
      kept.desktop = true
      if (!desktops.isComplete()) perch.env = withLoginOf(asker, perch.env)
      advice = await desktops.show()
    }
    stops.push(() => desktops?.stop())
    if (options.desktop) await showDesktop(perch.env)

    stops.push(
      await answerQuestions(
        perch.env,
        {
          async join({ dir, desktop }, asker) {
            const url = dir ? await server.add(dir) : server.url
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
        },
        (asker) => sessionsFor(engine, asker),
      ),
    )
    // Without its lock, no command could find this daemon, and `start` would begin a second.
    const lockInode = (): number | undefined => statOf(join(perch.store.folder, 'daemon.lock'))?.ino
    const held = lockInode()
    const lockCheck = setInterval(() => {
      if (lockInode() !== held) end(new Failure('the daemon has stopped: its data folder, or daemon.lock, was deleted'))
    }, LOCK_CHECK_MS)
    stops.push(() => clearInterval(lockCheck))
    onUp({ ...running, url: address })
    void engine
      .subscribe({}, () => {}, leave.signal)
      .catch(async (reason: Error) => {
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

/** A daemon can outlive a login, or start outside one, so it takes the display of whoever asks for the desktop. */
function withLoginOf({ variables }: Environment, env: Environment): Environment {
  if (!variables.DISPLAY && !variables.WAYLAND_DISPLAY) return env
  const login = Object.fromEntries(LOGIN_VARIABLES.map((name) => [name, variables[name]]))
  return { ...env, variables: { ...env.variables, ...login } }
}

/** Another shell may have other overrides or another time zone. Its command is then left to answer by itself. */
function sessionsFor(engine: Engine, asker: Environment): SessionApi {
  const { perch } = engine
  const view = ({ variables }: Environment, roots: Root[]): string =>
    JSON.stringify([variables.TZ, roots.map(({ path }) => path)])
  // Afterwards, when the engine has read the config again, and for a refusal too.
  function checked<Result>(answer: Promise<Result>): Promise<Result> {
    return answer.finally(() => {
      if (
        view(asker, loadConfig(asker, perch.extensions).roots) ===
        view(perch.env, rootsOf(perch.env, perch.config.roots))
      )
        return
      throw new Error('the daemon reads other folders, or has another time zone')
    })
  }
  return {
    status: (request) => checked(engine.status(request)),
    search: (request, options) => checked(engine.search(request, options)),
    show: (request) => checked(engine.show(request)),
    subscribe: (request, listener, signal) => engine.subscribe(request, listener, signal),
    act: (name, input) => engine.act(name, input),
  }
}
