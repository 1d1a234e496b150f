// Reads many sources at once on worker threads, and hands the results back to be stored.

import { on } from 'node:events'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { type Change, inSlices, totalBytes } from './changes.ts'
import type { ReadResult } from './read-source.ts'

export interface WorkerData {
  storeFolder: string
  /** One number: the characters of text that were sent and not yet received. */
  backlog: Int32Array
}

export interface Delivery {
  results: ReadResult[]
  chars: number
  /** It is the last delivery of its slice. */
  isLast: boolean
}

/** The main thread, which stores, cannot keep up with more. */
const MAX_WORKERS = 3
const SLICE_BYTES = 16 * 1024 * 1024
const SLICE_FILES = 200
/** Slices given to a worker in advance, so that it reads on while the main thread stores. */
const SLICES_AHEAD = 4

/** `receive` gives the sources that need another read, such as the rest of a long file. */
export async function readOnWorkers(
  program: string,
  storeFolder: string,
  changes: Change[],
  receive: (results: ReadResult[]) => Change[],
): Promise<void> {
  const workerData: WorkerData = { storeFolder, backlog: new Int32Array(new SharedArrayBuffer(4)) }
  const relieve = (chars: number): void => {
    Atomics.sub(workerData.backlog, 0, chars)
    Atomics.notify(workerData.backlog, 0)
  }
  const threads = Math.min(availableParallelism(), MAX_WORKERS)
  const slices = inSlices(changes, Math.min(SLICE_BYTES, totalBytes(changes) / threads / SLICES_AHEAD), SLICE_FILES)
  const workers = Array.from(
    { length: Math.min(threads, slices.length) },
    () => new Worker(program, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 24 } }),
  )
  async function keepBusy(worker: Worker): Promise<void> {
    let out = 0
    const send = (): void => {
      const slice = slices.shift()
      if (!slice) return
      worker.postMessage(slice.map(({ source }) => source))
      out++
    }
    // After a turn of the loop, so that every worker gets a first slice before any gets a second.
    for (let sent = 0; sent < SLICES_AHEAD; sent++) await Promise.resolve(send())
    for await (const [delivery] of on(worker, 'message')) {
      const { results, chars, isLast }: Delivery = delivery
      if (isLast) out--
      relieve(chars)
      slices.unshift(...receive(results).map((change) => [change]))
      while (out < SLICES_AHEAD && slices.length > 0) send()
      if (out === 0) return
    }
  }
  try {
    await Promise.all(workers.map(keepBusy))
  } finally {
    slices.length = 0
    relieve(2 ** 30)
    // Asked to stop and not terminated, which can crash the process inside SQLite.
    await Promise.all(workers.map(stop))
  }
}

function stop(worker: Worker): Promise<unknown> | undefined {
  if (worker.threadId < 0) return undefined
  worker.postMessage(null)
  return new Promise((resolve) => worker.on('exit', resolve).on('error', resolve))
}
