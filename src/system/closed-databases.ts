import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** Windows removes or replaces no open file, and a closed database stays open until its statements are collected. */
export async function releaseClosedDatabases(): Promise<void> {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  await nextTurn()
}
