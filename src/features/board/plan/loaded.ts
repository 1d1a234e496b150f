// A served repository's PLAN.md, read again only when the file changes.
import { join } from 'node:path'
import { messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { memoize } from '../../../model/memoize.ts'
import { statOf } from '../../../system/files.ts'
import { checkMount, isMountDown } from '../../../system/mounts/guard.ts'
import { claimsOf } from './claims.ts'
import { isStarterPlan, PLAN_FILE, readPlan } from './file.ts'
import type { Claims, Plan } from './plan.ts'

export interface LoadedPlan {
  /** Empty when there is no PLAN.md. */
  plan: Plan
  claims: Claims
  savedAt: number | null
  /** Still the placeholder that `init` wrote. */
  isStarter: boolean
  fileSignature: string
  hasText: boolean
}

/** Every frame asks about the same files. */
const REMEMBERED_CLAIMS = 2 * (LIMITS.rememberedFiles + LIMITS.treeEntries)
const NO_PLAN: Plan = { title: null, components: [], looseTasks: [], decisions: [], warnings: [] }

/** Gives `known` back while the file is unchanged or its mount is down. A plan that cannot be read becomes a warning. */
export function loadPlan(root: string, now: number, known?: LoadedPlan): LoadedPlan {
  const stats = statOf(join(root, PLAN_FILE))
  const fileSignature = [stats?.size, stats?.mtimeMs, stats?.ctimeMs, stats?.ino].join()
  if (known && (known.fileSignature === fileSignature || isMountDown(join(root, PLAN_FILE)))) return known
  const plan = planIn(root)
  return {
    ...{ plan, fileSignature, claims: memoize(claimsOf(plan), REMEMBERED_CLAIMS), isStarter: isStarterPlan(plan) },
    savedAt: stats ? Math.min(Math.floor(stats.mtimeMs), now) : null,
    hasText: (stats?.size ?? 0) > 0,
  }
}

function planIn(root: string): Plan {
  try {
    checkMount(join(root, PLAN_FILE))
    return readPlan(root) ?? NO_PLAN
  } catch (error) {
    return { ...NO_PLAN, warnings: [{ line: 1, message: messageOf(error) }] }
  }
}
