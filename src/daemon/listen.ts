// The daemon's end of the line in ask.ts.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { StoreFailure } from '../engine/store/failures.ts'
import { Failure, UsageError } from '../model/errors.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { ownScript } from '../system/places.ts'
import { daemonFile, type Reply, type Request } from './ask.ts'
import type { Questions } from './questions.ts'

/** The longest path of a socket on macOS; Linux allows a little more. */
const SOCKET_PATH_BYTES = 103
const FOR_ANY_BUILD = ['stop', 'handOver']

/** The caller holds the daemon's lock. Gives the function that stops listening. */
export async function answerQuestions(env: Environment, questions: Questions): Promise<() => void> {
  const { path, remove } = socketPlace(env)
  const server = createServer((socket) => receive(socket, env, questions)).listen(path)
  await once(server, 'listening')
  if (env.platform !== 'win32') chmodSync(path, 0o600)
  writeFileSync(daemonFile(env), JSON.stringify({ pid: process.pid, socket: path, build: env.build }), { mode: 0o600 })
  return () => {
    rmSync(daemonFile(env), { force: true })
    server.close()
    remove?.()
  }
}

function socketPlace(env: Environment): { path: string; remove?(): void } {
  if (env.platform === 'win32') return { path: `\\\\.\\pipe\\perch-${randomUUID()}` }
  const usual = join(dataFolder(env), 'daemon.sock')
  if (Buffer.byteLength(usual) <= SOCKET_PATH_BYTES) {
    rmSync(usual, { force: true })
    return { path: usual }
  }
  const path = join(mkdtempSync(join(tmpdir(), 'perch-')), 'daemon.sock')
  return { path, remove: () => rmSync(dirname(path), { recursive: true, force: true }) }
}

function receive(socket: Socket, own: Environment, questions: Questions): void {
  socket.on('error', () => {})
  createInterface({ input: socket })
    .on('error', () => {})
    .once('line', async (line) => socket.end(JSON.stringify(await replyTo(line, own, questions))))
}

async function replyTo(line: string, own: Environment, questions: Questions): Promise<Reply> {
  try {
    const { question, input, env }: Request = JSON.parse(line)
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
    // Any other fault is met again, and shown, when the command works alone.
    if (!(error instanceof Failure) || error instanceof StoreFailure) return {}
    return { error: { message: error.message, isUsage: error instanceof UsageError } }
  }
}
