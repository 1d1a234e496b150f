// For processes that run for long: the package or the store may be upgraded under them.

import { isPackageChanged, PackageChanged } from '../system/build.ts'
import type { Perch } from './perch.ts'
import { isNewerFormat } from './store/failures.ts'

/** The error that this process must end with, if any. Other faults of the store are left to the work that meets them. */
export function whyOutdated({ env, store }: Perch): Error | undefined {
  if (isPackageChanged(env)) return new PackageChanged()
  try {
    store.reopenIfReplaced()
    store.checkFormat()
  } catch (error) {
    if (isNewerFormat(error)) return error as Error
  }
  return undefined
}
