// Runs scans in the order that they are asked for: on worker threads, or on this one when there is little to read.
import { availableParallelism } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import type { Job, Scanned } from './scan.ts'

export interface WorkerData {
  text: string
  /** One number, which is 1 once no more answers are wanted. */
  stop: Int32Array
  /** Only one worker does, so that the memory of several large records does not add up. */
  takesLargeInput: boolean
}

export interface Pool {
  scan(job: Job): Promise<Scanned>
  /** Scans that are under way end early, and none gives a whole answer after this. */
  close(): Promise<void>
}

/** Each has a heap of its own. */
const MAX_WORKERS = 4
/** Given to a worker in advance, so that it never waits for this thread. */
const JOBS_AHEAD = 8
const NOTHING: Scanned = { hits: [] }

export async function inThisThread(text: string): Promise<Pool> {
  let [last, isClosed] = [Promise.resolve(NOTHING), false]
  const scanner = new (await import('./scan.ts')).Scanner(text, () => isClosed)
  return {
    scan(job) {
      last = last.then(() => nextTurn()).then(() => (isClosed ? NOTHING : scanner.scan(job)))
      return last
    },
    async close() {
      isClosed = true
    },
  }
}

interface Task {
  job: Job
  resolve(scanned: Scanned): void
  reject(error: unknown): void
}

export function onWorkers(program: string, text: string): Pool {
  const stop = new Int32Array(new SharedArrayBuffer(4))
  const waiting: Task[] = []
  let failure: unknown
  const threads = Array.from({ length: Math.min(availableParallelism(), MAX_WORKERS) }, (_, index) => {
    const workerData: WorkerData = { text, stop, takesLargeInput: index === 0 }
    const worker = new Worker(program, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 24 } })
    return { worker, tasks: [] as Task[], exited: new Promise((resolve) => worker.on('exit', resolve)) }
  })
  const give = ({ worker, tasks }: (typeof threads)[number], task: Task): void => {
    tasks.push(task)
    worker.postMessage(task.job)
  }
  const unfinished = (): Task[] => [waiting, ...threads.map(({ tasks }) => tasks)].flatMap((tasks) => tasks.splice(0))

  function dispatch(): void {
    for (let task = waiting[0]; task; task = waiting[0]) {
      const idlest = threads.reduce((a, b) => (b.tasks.length < a.tasks.length ? b : a))
      if (idlest.tasks.length >= JOBS_AHEAD) return
      give(idlest, task)
      waiting.shift()
    }
  }

  for (const { worker, tasks } of threads) {
    worker.on('message', (scanned: Scanned) => {
      const task = tasks.shift()
      if (task && threads[0] && scanned.needsRoom) give(threads[0], task)
      else task?.resolve(scanned)
      dispatch()
    })
    worker.on('error', (error) => {
      failure = error
      for (const task of unfinished()) task.reject(error)
    })
  }

  return {
    scan: (job) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure)
        if (stop[0] === 1) return resolve(NOTHING)
        waiting.push({ job, resolve, reject })
        dispatch()
      }),
    async close() {
      Atomics.store(stop, 0, 1)
      for (const task of unfinished()) task.resolve(NOTHING)
      // Asked to stop and not terminated, which can crash the process inside SQLite.
      for (const { worker } of threads) worker.postMessage(null)
      await Promise.all(threads.map(({ exited }) => exited))
    },
  }
}
