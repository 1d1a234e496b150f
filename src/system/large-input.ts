// Large input is read on the main thread, one source at a time, so that the memory of several does not add up.
// Every reader of files, lines and rows shares this flag, so it has a module of its own.

/** Thrown in a worker, which gives the source up. The main thread then reads it. */
export class NeedsRoom extends Error {}

let isRefused = false

/** For a worker thread. */
export function refuseLargeInput(): void {
  isRefused = true
}

/** Call before taking tens of megabytes for one record. */
export function expectLargeInput(): void {
  if (isRefused) throw new NeedsRoom()
}
