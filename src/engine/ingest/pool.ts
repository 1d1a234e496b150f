// Reads many sources at once on worker threads, and hands the readings back to be stored.
import { on } from 'node:events'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { type Change, totalBytes } from './changes.ts'
import type { ReadResult } from './read-source.ts'

export interface WorkerData {
  storeFolder: string
  /** One number: the characters of text that were sent and not yet received. */
  backlog: Int32Array
}

export interface Delivery {
  readings: ReadResult[]
  chars: number
  /** Of its parcel. */
  isLast: boolean
}

/** The one thread that stores keeps up with no more. */
const MAX_WORKERS = 3
const PARCEL_BYTES = 16 * 1024 * 1024
const PARCEL_FILES = 200
/** Parcels given to a worker in advance, so that it reads on while the main thread stores. */
const PARCELS_AHEAD = 4

/** `receive` gives the sources that need another reading, such as the rest of a long file. */
export async function readOnWorkers(
  program: string,
  storeFolder: string,
  changes: Change[],
  receive: (readings: ReadResult[]) => Change[],
): Promise<void> {
  const workerData: WorkerData = { storeFolder, backlog: new Int32Array(new SharedArrayBuffer(4)) }
  const relieve = (chars: number): void => {
    Atomics.sub(workerData.backlog, 0, chars)
    Atomics.notify(workerData.backlog, 0)
  }
  const threads = Math.min(availableParallelism(), MAX_WORKERS)
  const parcels = inParcels(changes, Math.min(PARCEL_BYTES, totalBytes(changes) / threads / PARCELS_AHEAD))
  const workers = Array.from(
    { length: Math.min(threads, parcels.length) },
    () => new Worker(program, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 24 } }),
  )
  async function keepBusy(worker: Worker): Promise<void> {
    let out = 0
    const send = (): void => {
      const parcel = parcels.shift()
      if (!parcel) return
      worker.postMessage(parcel.map(({ source }) => source))
      out++
    }
    // After a turn of the loop, so that every worker gets a first parcel before any gets a second.
    for (let sent = 0; sent < PARCELS_AHEAD; sent++) await Promise.resolve(send())
    for await (const [delivery] of on(worker, 'message')) {
      const { readings, chars, isLast }: Delivery = delivery
      if (isLast) out--
      relieve(chars)
      parcels.unshift(...receive(readings).map((change) => [change]))
      while (out < PARCELS_AHEAD && parcels.length > 0) send()
      if (out === 0) return
    }
  }
  try {
    await Promise.all(workers.map(keepBusy))
  } finally {
    parcels.length = 0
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

function inParcels(changes: Change[], parcelBytes: number): Change[][] {
  const parcels: Change[][] = []
  let bytes = 0
  for (const change of changes) {
    const last = parcels.at(-1)
    const fits = last && bytes + change.bytes <= parcelBytes && last.length < PARCEL_FILES
    if (fits) last.push(change)
    else parcels.push([change])
    bytes = (fits ? bytes : 0) + change.bytes
  }
  return parcels
}
