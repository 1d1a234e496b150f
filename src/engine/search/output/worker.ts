// The entry of a worker thread of pool.ts.
import { on } from 'node:events'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { refuseLargeInput } from '../../../system/large-input.ts'
import type { WorkerData } from './pool.ts'
import { Scanner } from './scan.ts'

const { text, stop, takesLargeInput }: WorkerData = workerData
if (!takesLargeInput) refuseLargeInput()

if (parentPort) void serve(parentPort)

/** Answers each job in turn, until null. */
async function serve(port: MessagePort): Promise<void> {
  const isStopped = (): boolean => Atomics.load(stop, 0) === 1
  const scanner = new Scanner(text, isStopped)
  for await (const [job] of on(port, 'message')) {
    if (!job || isStopped()) break
    port.postMessage(await scanner.scan(job))
  }
  port.close()
}
