// How a command finds the daemon and controls it: one line of JSON each way, on a socket that only this user can reach.

import type { Socket } from 'node:net'
import { Failure, UsageError } from '../model/errors.ts'
import { number, object, parseObject, string } from '../model/json.ts'
import { daemonFile, type Environment } from '../system/environment.ts'
import { readObject, statOf } from '../system/files.ts'
import type { Keys } from './pipe-keys.ts'

export interface Running {
  pid: number
  /** With the token. */
  url: string
  port: number
  auth: boolean
  /** What the desktop lacks, and what to do about it. */
  advice?: string[]
}

export interface Program {
  node: string
  script: string
}

/** Undefined declines. */
export interface Questions {
  /** Adds the repository at `dir`, if one is named, and whatever of the desktop is not up yet. */
  join(input: { dir?: string | undefined; desktop?: boolean }, asker: Environment): Promise<Running>
  stop(input: Record<string, never>): Promise<Running>
  /** True when the daemon is about to start again as the asker's build. */
  handOver(input: Program, asker: Environment): Promise<true | undefined>
}

/** The one question that has no reply. The daemon sends an empty line, and the socket then carries the session API. */
export const SESSIONS_QUESTION = 'sessions'

/** Every build must understand this shape, and the questions `stop` and `handOver`. */
export interface Request {
  question: string
  input: unknown
  env: Environment
}

/** With neither field, the daemon declines, and the command does without it. */
export interface Reply {
  answer?: unknown
  error?: { message: string; isUsage: boolean }
}

/** What a daemon wrote of itself when it started. It may have died since. */
export interface DaemonRecord {
  socket: string
  pid: number | undefined
  /** Undefined for version 0.1.0, which answers a command of any build. */
  build: string | undefined
  /** Only on Windows. */
  keys?: Keys | undefined
}

type Answer<Name extends keyof Questions> = Awaited<ReturnType<Questions[Name]>> | undefined

/** A daemon that is stopped in its terminal, or stuck, must not hold a command up. */
export const PATIENCE_MS = 2000

/** Set for a daemon that perch itself starts: see `DaemonState`. */
export const STATE_VARIABLE = 'PERCH_DAEMON_STATE'

export function daemonRecord(env: Environment): DaemonRecord | undefined {
  const record = readObject(daemonFile(env))
  const socket = string(record?.socket)
  const [command, daemon] = [string(object(record?.keys).command), string(object(record?.keys).daemon)]
  const keys = command && daemon ? { command, daemon } : undefined
  return socket ? { socket, pid: number(record?.pid), build: string(record?.build), keys } : undefined
}

/** Undefined when no daemon of this build is up, or it declines. */
export async function askDaemon<Name extends keyof Questions>(
  env: Environment,
  question: Name,
  input: Parameters<Questions[Name]>[0],
  patienceMs = PATIENCE_MS,
): Promise<Answer<Name>> {
  const record = daemonRecord(env)
  // A daemon that names its build checks the asker's, and can say why it refuses.
  return record?.build ? askAt(record, env, question, input, patienceMs) : undefined
}

/** Whatever the daemon's build. */
export async function askAt<Name extends keyof Questions>(
  record: DaemonRecord,
  env: Environment,
  question: Name,
  input: Parameters<Questions[Name]>[0],
  patienceMs = PATIENCE_MS,
): Promise<Answer<Name>> {
  const socket = await connectTo(record, env, question, input, patienceMs)
  if (!socket) return undefined
  let received = ''
  socket.on('data', (text) => {
    received += text
  })
  await new Promise((resolve) => socket.on('close', resolve))
  const reply: Reply | undefined = parseObject(received)
  if (reply?.error) throw new (reply.error.isUsage ? UsageError : Failure)(reply.error.message)
  return reply?.answer as Answer<Name>
}

/** Sends the question, unless a stranger may be listening. The socket closes on any error, and after `patienceMs` of silence. */
export async function connectTo(
  record: DaemonRecord,
  env: Environment,
  question: string,
  input: unknown,
  patienceMs: number,
): Promise<Socket | undefined> {
  const { keys } = record
  if (env.platform === 'win32' && !keys && !(await isRecordedAlive(env, record))) return undefined
  const receiveKey = keys && (await import('./pipe-keys.ts')).receiveKey
  const socket = (await import('node:net')).connect(record.socket).setEncoding('utf8')
  const request: Request = { question, input, env: { ...env, cwd: process.cwd() } }
  socket.setTimeout(patienceMs, () => socket.destroy()).on('error', () => {})
  if (receiveKey) {
    socket.write(`${keys.command}\n`)
    if (!(await receiveKey(socket, keys.daemon, (given) => given === keys.daemon))) return void socket.destroy()
  }
  socket.write(`${JSON.stringify(request)}\n`)
  return socket
}

/** Whether the process that wrote the record still runs, and not a later one with its pid. */
export async function isRecordedAlive(env: Environment, { pid }: DaemonRecord): Promise<boolean> {
  const writtenAt = statOf(daemonFile(env))?.mtimeMs
  const table = await (await import('../system/processes/table.ts')).processTable(env.platform)
  const startedAt = pid ? table.process(pid)?.startedAt : undefined
  return !!startedAt && !!writtenAt && startedAt <= writtenAt
}
