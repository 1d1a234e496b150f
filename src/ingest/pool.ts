// Reads many sources at once on worker threads, and hands the readings back to be stored.
import { on } from 'node:events'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import type { Change } from './changes.ts'
import type { Reading } from './read-source.ts'

export interface WorkerData {
  storeFolder: string
  /** One number: the characters of text that were sent and not yet received. */
  backlog: Int32Array
}

export interface Delivery {
  readings: Reading[]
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

export async function readOnWorkers(
  program: string,
  storeFolder: string,
  changes: Change[],
  receive: (readings: Reading[]) => void,
): Promise<void> {
  const workerData: WorkerData = { storeFolder, backlog: new Int32Array(new SharedArrayBuffer(4)) }
  const relieve = (chars: number): void => {
    Atomics.sub(workerData.backlog, 0, chars)
    Atomics.notify(workerData.backlog, 0)
  }
  const parcels = inParcels(changes)
  const workers = Array.from(
    { length: Math.min(availableParallelism(), MAX_WORKERS, parcels.length) },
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
      if (isLast) send()
      relieve(chars)
      receive(readings)
      if (isLast && --out === 0) return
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

function inParcels(changes: Change[]): Change[][] {
  const parcels: Change[][] = []
  let bytes = 0
  for (const change of changes) {
    const last = parcels.at(-1)
    const fits = last && bytes < PARCEL_BYTES && last.length < PARCEL_FILES
    if (fits) last.push(change)
    else parcels.push([change])
    bytes = (fits ? bytes : 0) + change.bytes
  }
  return parcels
}
