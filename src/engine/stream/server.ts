// Serves a session API to another process, over a pair of streams.

import type { Readable, Writable } from 'node:stream'
import { Failure, messageOf, UsageError } from '../../model/errors.ts'
import { parseObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { SessionApi } from '../api.ts'
import { StoreFailure } from '../store/failures.ts'
import type { Call, ErrorKind, Reply } from './protocol.ts'
import { ERRORS, eachLine, PROTOCOL_VERSION, writeLine } from './protocol.ts'

/** Resolves when `input` has ended and every call has had its reply. */
export async function serveSessions(api: SessionApi, input: Readable, output: Writable): Promise<void> {
  const subscriptions = new Map<number, AbortController>()
  const running = new Set<Promise<void>>()
  const reply = (message: Reply): void => writeLine(output, message)

  async function perform({ version, id, method, params }: Call): Promise<unknown> {
    if (version !== PROTOCOL_VERSION) {
      throw new Failure(
        `one perch speaks version ${version} of the session API, and the other ${PROTOCOL_VERSION}. Upgrade the older.`,
      )
    }
    const [first, second] = params as never[]
    if (typeof first !== (method === 'act' ? 'string' : 'object') || first === null) {
      throw new UsageError(`${method} has the wrong params`)
    }
    if (method === 'status' || method === 'show') return api[method](first as never)
    if (method === 'act') return api.act(first as never, second as never)
    if (method !== 'subscribe' && method !== 'search') throw new UsageError(`there is no method "${method}"`)
    const stop = new AbortController()
    subscriptions.get(id)?.abort()
    subscriptions.set(id, stop)
    const send = (update: NonNullable<Reply['update']>): void => reply({ id, update })
    if (method === 'subscribe') return api.subscribe(first as never, send, stop.signal)
    return api.search(first as never, { onProgress: send, signal: stop.signal }).finally(() => subscriptions.delete(id))
  }

  function receive(line: string): void {
    if (!line.trim()) return
    const call = parseObject(line) as Call | undefined
    if (typeof call?.id !== 'number' || !Array.isArray(call.params)) {
      reply({ id: null, error: { kind: 'usage', message: 'a call is one line of JSON, with an id and params' } })
      return
    }
    const { id } = call
    if (call.method === 'unsubscribe') {
      subscriptions.get(id)?.abort()
      subscriptions.delete(id)
      return
    }
    const done: Promise<void> = perform(call)
      .then((result) => reply({ id, result: result ?? null }))
      .catch((error) => reply({ id, error: { kind: kindOf(error), message: messageOf(error) } }))
      .finally(() => running.delete(done))
    running.add(done)
  }

  output.on('error', () => {})
  if ((await eachLine(input, receive, LIMITS.requestBytes)) === 'tooLong') {
    reply({ id: null, error: { kind: 'usage', message: `a call is longer than ${LIMITS.requestBytes} characters` } })
  }
  for (const subscription of subscriptions.values()) subscription.abort()
  await Promise.all(running)
}

/** A fault of this store is not the caller's to show as its own: it may still answer from its own process. */
function kindOf(error: unknown): ErrorKind {
  if (error instanceof StoreFailure) return 'internal'
  return (Object.keys(ERRORS) as ErrorKind[]).find((kind) => error instanceof ERRORS[kind]) ?? 'internal'
}
