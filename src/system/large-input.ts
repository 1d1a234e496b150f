// Large input is read on the main thread, one source at a time, so that the memory of several does not add up.

/** The reading is given up, and begun again where it has room. */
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
