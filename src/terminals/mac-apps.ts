// Asks Launch Services about applications, which takes no permission.
import { Failure } from '../model/errors.ts'
import type { Runner } from '../system/programs/runner.ts'

/** `open` would launch one that is not running. */
export async function raiseRunning(run: Runner, bundleId: string, label: string): Promise<void> {
  const found = await run(['lsappinfo', 'find', `bundleid=${bundleId}`])
  if (!found.trim()) throw new Failure(`${label} is not running`)
  await run(['open', '-b', bundleId])
}

/** Throws a `Failure` where the system does not tell. */
export async function frontBundleId(run: Runner): Promise<string> {
  // macOS 14.0 may leave out the second 0x, and then not know the number.
  const serial = (await run(['lsappinfo', 'front'])).trim().replace(/-(?!0x)/, '-0x')
  // The key is "CFBundleIdentifier" until macOS 26, and bundleID after.
  const bundleId = /="([^"]+)"/.exec(await run(['lsappinfo', 'info', '-only', 'bundleid', serial]))?.[1]
  if (!bundleId) throw new Failure('macOS does not say which application is in front')
  return bundleId
}
