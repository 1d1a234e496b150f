// Asks Codex's daemon about the threads it has loaded. Nothing here subscribes to a thread or changes one.

import { realpathSync } from 'node:fs'
import { connect } from 'node:net'
import type { Duplex } from 'node:stream'
import { type Json, object, parseObject, string } from '../../../model/json.ts'
import { checkMount } from '../../../system/mounts/guard.ts'
import { isHelper } from '../thread.ts'
import type { Status, Thread } from './open-thread.ts'
import { HANDSHAKE, serverReader, textFrame } from './websocket.ts'

const TIMEOUT_MS = 750
/** The name of Codex's own status check. Any other goes into the User-Agent of every later request to the model. */
const CLIENT_INFO = { name: 'codex_app_server_daemon', title: 'perch', version: '1' }

export type DaemonThread = Omit<Thread, 'host' | 'loadedAt' | 'isLocked'>

/** The threads that it described before it finished, failed or ran out of time. Never rejects. */
export async function daemonThreads(socketPath: string): Promise<DaemonThread[]> {
  const threads: DaemonThread[] = []
  const open = await connector()
  return new Promise<void>((resolve) => {
    checkMount(socketPath)
    const socket = open(socketPath)
    const timer = setTimeout(finish, TIMEOUT_MS)
    const pending = new Map<unknown, (result: Json) => void>()

    function finish(): void {
      clearTimeout(timer)
      socket.destroy()
      resolve()
    }
    function call(method: string, params: Json): Promise<Json> {
      const id = pending.size
      socket.write(textFrame(JSON.stringify({ id, method, params })))
      return new Promise((answer) => pending.set(id, answer))
    }
    function receive(text: string): void {
      const message = object(parseObject(text))
      if (!message.method) pending.get(message.id)?.(object(message.result))
    }

    const read = serverReader(() => void readThreads(call, threads).then(finish, finish), receive)
    socket.on('error', finish).on('close', finish).write(HANDSHAKE)
    socket.on('data', (chunk) => {
      try {
        read(chunk)
      } catch {
        finish()
      }
    })
  }).then(
    () => threads,
    () => threads,
  )
}

async function connector(): Promise<(path: string) => Duplex> {
  // The link's own path can be longer than a socket address may be.
  if (process.platform !== 'win32') return (path) => connect(realpathSync.native(path))
  // It is a Unix socket there too (codex-rs/uds). `codex app-server proxy` would cost a start of Codex at each poll.
  const { connectUnix } = await import('../../../system/windows/socket.ts')
  return (path) => connectUnix(path, TIMEOUT_MS)
}

async function readThreads(call: (method: string, params: Json) => Promise<Json>, into: DaemonThread[]): Promise<void> {
  await call('initialize', { clientInfo: CLIENT_INFO })
  const { data } = await call('thread/loaded/list', {})
  await Promise.all(
    (Array.isArray(data) ? data : []).map(async (threadId) => {
      const thread = object((await call('thread/read', { threadId })).thread)
      const id = string(thread.id)
      if (!id) return
      into.push({
        id,
        cwd: string(thread.cwd),
        name: string(thread.name),
        parent: string(thread.parentThreadId),
        originator: string(thread.originator),
        rollout: string(thread.path),
        isHelper: thread.ephemeral === true || isHelper(thread.source, thread.threadSource),
        status: statusOf(object(thread.status)),
      })
    }),
  )
}

function statusOf({ type, activeFlags }: Json): Status | undefined {
  if (type === 'idle') return 'idle'
  if (type === 'systemError') return 'failed'
  if (type !== 'active') return undefined
  const flags = Array.isArray(activeFlags) ? activeFlags : []
  if (flags.includes('waitingOnApproval')) return 'permission'
  return flags.includes('waitingOnUserInput') ? 'question' : 'working'
}
