// The daemon's end of the socket in ask.ts.

import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { SessionApi } from '../engine/api.ts'
import { StoreFailure } from '../engine/store/failures.ts'
import { eachLine } from '../engine/stream/protocol.ts'
import { serveSessions } from '../engine/stream/server.ts'
import { Failure, UsageError } from '../model/errors.ts'
import { parseObject } from '../model/json.ts'
import { LIMITS } from '../model/limits.ts'
import { daemonFile, dataFolder, type Environment } from '../system/environment.ts'
import { ownScript } from '../system/places.ts'
import type { Questions, Request } from './ask.ts'
import { PATIENCE_MS, type Reply, SESSIONS_QUESTION } from './ask.ts'
import { isSameSecret } from './login-code.ts'
import { type Keys, receiveKey } from './pipe-keys.ts'

/** The longest path of a socket on macOS; Linux allows a little more. */
const SOCKET_PATH_BYTES = 103
const FOR_ANY_BUILD = ['stop', 'handOver']

type SessionsFor = (asker: Environment) => SessionApi

/** The caller holds the daemon's lock. Gives the function that stops listening. */
export async function answerQuestions(
  env: Environment,
  questions: Questions,
  sessionsFor: SessionsFor,
): Promise<() => void> {
  const { path, keys, remove } = socketPlace(env)
  const sockets = new Set<Socket>()
  const server = createServer(async (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)))
    if (!keys || (await admit(socket, keys))) receive(socket, env, questions, sessionsFor)
  }).listen(path)
  await once(server, 'listening')
  const record = JSON.stringify({ pid: process.pid, socket: path, build: env.build, keys })
  if (env.platform === 'win32')
    (await import('../system/windows/security.ts')).writePrivateFile(daemonFile(env), record)
  else {
    chmodSync(path, 0o600)
    writeFileSync(daemonFile(env), record, { mode: 0o600 })
  }
  return () => {
    rmSync(daemonFile(env), { force: true })
    server.close()
    // A subscriber would otherwise keep the process alive.
    for (const socket of sockets) socket.destroySoon()
    remove?.()
  }
}

function socketPlace(env: Environment): { path: string; keys?: Keys; remove?(): void } {
  if (env.platform === 'win32')
    return { path: `\\\\.\\pipe\\perch-${randomUUID()}`, keys: { command: randomUUID(), daemon: randomUUID() } }
  const usual = join(dataFolder(env), 'daemon.sock')
  if (Buffer.byteLength(usual) <= SOCKET_PATH_BYTES) {
    rmSync(usual, { force: true })
    return { path: usual }
  }
  const path = join(mkdtempSync(join(tmpdir(), 'perch-')), 'daemon.sock')
  return { path, remove: () => rmSync(dirname(path), { recursive: true, force: true }) }
}

/** A stranger is told nothing, and cannot keep a connection open. */
async function admit(socket: Socket, keys: Keys): Promise<boolean> {
  const timer = setTimeout(() => socket.destroy(), PATIENCE_MS)
  socket.on('error', () => {})
  const isKnown = await receiveKey(socket, keys.command, (given) => isSameSecret(given, keys.command))
  clearTimeout(timer)
  if (isKnown) socket.write(`${keys.daemon}\n`)
  else socket.destroy()
  return isKnown
}

function receive(socket: Socket, own: Environment, questions: Questions, sessionsFor: SessionsFor): void {
  let isAsked = false
  async function answer(line: string): Promise<void> {
    const request: Partial<Request> = parseObject(line) ?? {}
    const { question, env } = request
    if (question === SESSIONS_QUESTION && env && env.build === own.build) {
      const serving = serveSessions(sessionsFor(env), socket, socket)
      socket.write('\n')
      await serving
      socket.end()
    } else socket.end(JSON.stringify(await replyTo(request as Request, own, questions)))
  }
  const onLine = (line: string): void => {
    if (!isAsked) void answer(line)
    isAsked = true
  }
  void eachLine(socket, onLine, LIMITS.requestBytes).then(() => isAsked || socket.destroy())
}

async function replyTo({ question, input, env }: Request, own: Environment, questions: Questions): Promise<Reply> {
  try {
    if (!Object.hasOwn(questions, question)) return {}
    if (env.build !== own.build && !FOR_ANY_BUILD.includes(question)) {
      // Any other command can do without a daemon.
      if (question !== 'join') return {}
      throw new Failure(
        `the daemon that is running is of another build, ${ownScript(own)}. Use that one, or run \`perch stop\` first.`,
      )
    }
    return { answer: await questions[question as keyof Questions](input as never, env) }
  } catch (error) {
    // Any other fault is met again, and shown, when the command works in its own process.
    if (!(error instanceof Failure) || error instanceof StoreFailure) return {}
    return { error: { message: error.message, isUsage: error instanceof UsageError } }
  }
}
