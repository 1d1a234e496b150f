// A command's line to the daemon: one line of JSON each way, on a socket that only this user can reach.
import { join } from 'node:path'
import { Failure, UsageError } from '../model/errors.ts'
import { number, parseObject, string } from '../model/json.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { readObject } from '../system/files.ts'
import type { Questions } from './questions.ts'

/** Every build must understand this shape, and the questions `stop` and `handOver`. */
export interface Request {
  question: string
  input: unknown
  env: Environment
}

/** With neither field, the daemon declines, and the command answers alone. */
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
}

type Answer<Name extends keyof Questions> = Awaited<ReturnType<Questions[Name]>> | undefined

/** A daemon that is stopped in its terminal, or stuck, must not hold a command up. */
const PATIENCE_MS = 2000

/** Set for a daemon that perch itself starts: see `DaemonState`. */
export const STATE_VARIABLE = 'PERCH_DAEMON_STATE'

export function daemonFile(env: Environment): string {
  return join(dataFolder(env), 'daemon.json')
}

export function daemonRecord(env: Environment): DaemonRecord | undefined {
  const record = readObject(daemonFile(env))
  const socket = string(record?.socket)
  return socket ? { socket, pid: number(record?.pid), build: string(record?.build) } : undefined
}

/** Undefined when no daemon of this build is up, or it cannot give the answer that the command would get alone. */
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
  const { connect } = await import('node:net')
  const request: Request = { question, input, env: { ...env, cwd: process.cwd() } }
  const reply: Reply | undefined = await new Promise((resolve) => {
    let received = ''
    const socket = connect(record.socket).setEncoding('utf8')
    socket
      .setTimeout(patienceMs, () => socket.destroy())
      .on('data', (text) => {
        received += text
      })
      .on('error', () => {})
      .on('close', () => resolve(parseObject(received)))
      .write(`${JSON.stringify(request)}\n`)
  })
  if (reply?.error) throw new (reply.error.isUsage ? UsageError : Failure)(reply.error.message)
  return reply?.answer as Answer<Name>
}
