// Stops the daemon: by asking, and then by force, if the system confirms which process it is.
import { connect } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { currentMachine } from '../engine/perch.ts'
import { tryLock } from '../engine/store/lock.ts'
import { codeOf, Failure, ProbeFailed } from '../model/errors.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { readText, statOf } from '../system/files.ts'
import { isSameFile } from '../system/processes/open-files.ts'
import { askAt, type DaemonRecord, daemonRecord, isRecordedAlive } from './ask.ts'

const STOP_MS = 5000
const POLL_MS = 40
const CONNECT_MS = 1000

/** False when none was running. */
export async function stopDaemon(env: Environment): Promise<boolean> {
  const folder = dataFolder(env)
  let record = daemonRecord(env)
  if (!statOf(folder)) return false
  // One whose lock was deleted under it can still be asked.
  if (!isLocked(folder)) return record !== undefined && (await askAt(record, env, 'stop', {})) !== undefined
  // One that answers is stopped without the system's word on it.
  const pid = await daemonProcess(env, record).catch((error) => {
    if (error instanceof ProbeFailed) return error
    throw error
  })
  if (record) await askAt(record, env, 'stop', {})
  for (const deadline = Date.now() + STOP_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if (!isLocked(folder)) return true
    // One that was starting, or handing over, listens only now.
    const latest = daemonRecord(env)
    if (!latest || latest.pid === record?.pid) continue
    record = latest
    await askAt(record, env, 'stop', {})
  }
  if (pid instanceof ProbeFailed)
    throw new Failure(`the daemon does not answer, and perch cannot tell which process it is, since ${pid.message}`)
  // Asked again, since its pid may have been reused during the wait.
  if (pid === undefined || pid !== (await daemonProcess(env, record))) {
    if (!isLocked(folder)) return true
    throw new Failure(
      `the daemon does not answer, and perch cannot tell which process it is, so it signalled none. It may run in a container, or on another machine, that shares ${folder}. Run \`perch stop\` there, or end the process that has daemon.lock open.`,
    )
  }
  try {
    process.kill(pid, 'SIGKILL')
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw new Failure(`the daemon does not answer, and process ${pid} is another user's`)
  }
  if (await isUnlockedSoon(folder)) return true
  throw new Failure(`the daemon, process ${pid}, does not stop`)
}

export async function isUnlockedSoon(folder: string): Promise<boolean> {
  for (const deadline = Date.now() + STOP_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if (!isLocked(folder)) return true
  }
  return false
}

/** The daemon's pid, if the system confirms it. The pid in its record may be stale, or from another container. */
export async function daemonProcess(env: Environment, record: DaemonRecord | undefined): Promise<number | undefined> {
  const { platform } = env
  // Windows names no lock's holder. A pipe that is not here was recorded on another machine.
  if (platform === 'win32')
    return record && (await isRecordedAlive(env, record)) && (await isListening(record.socket)) ? record.pid : undefined
  if (platform === 'linux' && !isOwnProc()) return undefined
  const lock = join(dataFolder(env), 'daemon.lock')
  const machine = await currentMachine(env)
  // Only Linux names the lock's holder. Elsewhere it is the record's process, if that has the file open.
  const hasItOpen = (pid: number): boolean => machine.openFiles(pid).some((path) => isSameFile(path, lock))
  const holder =
    platform === 'linux' ? machine.lockHolders([lock]).get(lock) : record?.pid && hasItOpen(record.pid) && record.pid
  if (!holder) return undefined
  const words = machine.commandLine(holder)
  return words.includes('start') || words.includes('board') ? holder : undefined
}

/** /proc numbers processes as the pid namespace that mounted it does, which may not be this one. */
function isOwnProc(): boolean {
  return /^NSpid:\s+\d+$/m.test(readText('/proc/self/status') ?? '')
}

function isListening(path: string): Promise<boolean> {
  const socket = connect(path)
  return new Promise<boolean>((resolve) => {
    socket
      .setTimeout(CONNECT_MS, () => resolve(false))
      .on('connect', () => resolve(true))
      .on('error', () => resolve(false))
  }).finally(() => socket.destroy())
}

/** Gives the function that frees it, or undefined while a daemon runs. */
export function tryDaemonLock(folder: string): (() => void) | undefined {
  return tryLock(folder, 'daemon')
}

function isLocked(folder: string): boolean {
  const release = tryDaemonLock(folder)
  release?.()
  return !release
}
