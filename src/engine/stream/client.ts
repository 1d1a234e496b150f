// The session API of another process, at the far end of a pair of streams.

import type { Readable, Writable } from 'node:stream'
import { Failure } from '../../model/errors.ts'
import { parseObject } from '../../model/json.ts'
import type { SearchResult, SessionApi } from '../api.ts'
import type { Call, Reply } from './protocol.ts'
import { ERRORS, eachLine, PROTOCOL_VERSION, writeLine } from './protocol.ts'

interface Pending {
  resolve(result: never): void
  reject(error: Error): void
  listener?: ((update: never) => void) | undefined
}

export class ConnectionClosed extends Error {
  constructor() {
    super('the connection to the other perch has closed')
  }
}

/** When `input` ends, every call that is under way, and every later one, fails with `ConnectionClosed`. */
export function sessionsOver(input: Readable, output: Writable): SessionApi {
  const pending = new Map<number | null, Pending>()
  let [lastId, isClosed] = [0, false]

  function receive(line: string): void {
    // A remote shell may print a greeting first.
    const { id = null, update, result, error }: Partial<Reply> = parseObject(line) ?? {}
    if (id === null && error) close(new Failure(error.message))
    const call = pending.get(id)
    if (!update) pending.delete(id)
    if (update) call?.listener?.(update as never)
    else if (error) call?.reject(new (Object.hasOwn(ERRORS, error.kind) ? ERRORS[error.kind] : Error)(error.message))
    else call?.resolve(result as never)
  }

  function close(reason: Error): void {
    for (const call of pending.values()) call.reject(reason)
    pending.clear()
  }

  function send(id: number, method: Call['method'], params: unknown[]): void {
    writeLine(output, { version: PROTOCOL_VERSION, id, method, params } satisfies Call)
  }

  function call<Result>(method: Call['method'], params: unknown[], listener?: Pending['listener']): Promise<Result> {
    if (isClosed) return Promise.reject(new ConnectionClosed())
    return new Promise((resolve, reject) => {
      pending.set(++lastId, { resolve, reject, listener })
      send(lastId, method, params)
    })
  }

  const onClosed = (): void => {
    isClosed = true
    close(new ConnectionClosed())
  }
  output.on('error', onClosed)
  void eachLine(input, receive).then(onClosed)
  return {
    status: (request = {}) => call('status', [request]),
    search(request, { onProgress, signal } = {}) {
      const answer = call<SearchResult>('search', [request], onProgress)
      const id = lastId
      const stop = (): void => send(id, 'unsubscribe', [])
      if (signal?.aborted) stop()
      signal?.addEventListener('abort', stop)
      return answer.finally(() => signal?.removeEventListener('abort', stop))
    },
    show: (request) => call('show', [request]),
    act: (name, input) => call('act', [name, input]),
    async subscribe(request, listener, signal) {
      if (signal.aborted) return
      const ended = call('subscribe', [request], listener)
      const id = lastId
      // Without waiting for the other side, which may be stuck.
      const stop = (): void => {
        pending.get(id)?.resolve(undefined as never)
        pending.delete(id)
        send(id, 'unsubscribe', [])
      }
      signal.addEventListener('abort', stop)
      await ended.finally(() => signal.removeEventListener('abort', stop))
    },
  }
}
