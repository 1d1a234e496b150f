// What a command does about a daemon of an earlier build.
import { setTimeout as sleep } from 'node:timers/promises'
import { CLIENTS } from '../clients/index.ts'
import { messageOf } from '../model/errors.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { ownScript, realFolder } from '../system/places.ts'
import { processTable } from '../system/processes/table.ts'
import type { Running } from './ask.ts'
import { askAt, askDaemon, type DaemonRecord, daemonRecord } from './ask.ts'
import { startInBackground } from './background.ts'
import { daemonProcess, isUnlockedSoon } from './stop.ts'
import type { DaemonOptions } from './successor.ts'
import { DAEMON_ARGS } from './successor.ts'

const RESTART_MS = 20_000
/** The daemon first tries the new build. */
const HAND_OVER_MS = 5000
const POLL_MS = 40
const HTTP_MS = 5000
/** They say what a daemon reads and where it shows itself, and the command's own may differ. */
const DAEMON_VARIABLES = [
  ...CLIENTS.flatMap(({ rootVariable }) => rootVariable ?? []),
  ...['HOME', 'PATH', 'TZ', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_RUNTIME_DIR'],
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'],
]

/** Leaves one of a later build alone. It never fails the command, which can do without a daemon. */
export async function replaceDaemon(
  env: Environment,
  record: DaemonRecord,
  tell: (line: string) => void,
): Promise<void> {
  try {
    const line = await (record.build ? askToHandOver(env, record) : restart(env, record))
    if (line) tell(line)
  } catch (error) {
    tell(`could not replace the daemon of an earlier build: ${messageOf(error)}`)
  }
}

async function askToHandOver(env: Environment, record: DaemonRecord): Promise<string | undefined> {
  const program = { node: process.execPath, script: ownScript(env) }
  if (!(await askAt(record, env, 'handOver', program, HAND_OVER_MS))) return undefined
  for (const deadline = Date.now() + RESTART_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const running = daemonRecord(env)?.build === env.build && (await askDaemon(env, 'join', {}))
    if (running) return restarted(running)
  }
  return 'the daemon was of another build, and has not come back as this one. `perch logs` may say why.'
}

/** Version 0.1.0 cannot hand over, so its options are worked out from outside. */
async function restart(env: Environment, record: DaemonRecord): Promise<string | undefined> {
  const running = await askAt(record, env, 'join', {})
  if (!running) return undefined
  const table = await processTable(env.platform)
  const pid = await daemonProcess(env, record)
  // Any other belongs to a terminal or a service manager, which a restart from here would take it from.
  const isBackground = pid !== undefined && table.workingFolder(pid) === realFolder(dataFolder(env))
  const stop = async (): Promise<boolean> => {
    // Another command may have replaced it meanwhile.
    if (daemonRecord(env)?.pid !== record.pid || !(await askAt(record, env, 'stop', {}))) return false
    await isUnlockedSoon(dataFolder(env))
    return true
  }
  if (!isBackground) {
    if (!(await stop())) return undefined
    return `stopped the daemon on port ${running.port}, which was of an earlier version. Start it again as you did before.`
  }
  const [dir, ...added] = await repositoriesOf(running)
  const desktop = !table.commandLine(pid).includes('--no-desktop')
  const options: DaemonOptions = { dir, added, desktop, port: running.port, auth: running.auth }
  const own = table.variables(pid, DAEMON_VARIABLES)
  const variables = { ...env.variables, ...Object.fromEntries(DAEMON_VARIABLES.map((name) => [name, own[name]])) }
  if (!(await stop())) return undefined
  const itsEnv = { ...env, variables: { ...variables, PERCH_HOME: dataFolder(env) } }
  return restarted(await startInBackground(itsEnv, DAEMON_ARGS, undefined, options))
}

async function repositoriesOf({ url }: Running): Promise<string[]> {
  const address = new URL(url)
  address.pathname = '/board-lite'
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(HTTP_MS) })
    const { repositories } = (await response.json()) as { repositories: { path: string }[] }
    return repositories.map(({ path }) => path)
  } catch {
    return []
  }
}

function restarted({ port }: Running): string {
  return `the daemon was of another build, and now runs as this one, on port ${port}`
}
