// The entry of a worker thread of pool.ts. It reads and packs sources, and only the main thread stores them.
import { on } from 'node:events'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { refuseLargeInput } from '../../system/large-input.ts'
import type { SourceRef } from '../store/sources.ts'
import { Store } from '../store/store.ts'
import type { Delivery, WorkerData } from './pool.ts'
import { charsIn, type ReadResult, readSource } from './read-source.ts'

const DELIVERY_CHARS = 1_000_000
/** Reading waits while this much text has not reached the thread that stores. */
const BACKLOG_CHARS = 4_000_000

const { storeFolder, backlog }: WorkerData = workerData
const store = new Store(storeFolder)
refuseLargeInput()

if (parentPort) void serve(parentPort)

/** One slice at a time, until null. */
async function serve(port: MessagePort): Promise<void> {
  for await (const [sources] of on(port, 'message')) {
    if (!sources) break
    await readSlice(sources)
  }
  store.close()
  port.close()
}

async function readSlice(sources: SourceRef[]): Promise<void> {
  let [results, chars] = [[] as ReadResult[], 0]
  for (const [index, source] of sources.entries()) {
    for (let now = Atomics.load(backlog, 0); now > BACKLOG_CHARS; now = Atomics.load(backlog, 0)) {
      Atomics.wait(backlog, 0, now)
    }
    const result = await readSource(store, source)
    results.push(result)
    chars += charsIn(result)
    const isLast = index === sources.length - 1
    if (!isLast && chars < DELIVERY_CHARS) continue
    Atomics.add(backlog, 0, chars)
    parentPort?.postMessage({ results, chars, isLast } satisfies Delivery)
    ;[results, chars] = [[], 0]
  }
}
