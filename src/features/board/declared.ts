import { join } from 'node:path'
import { messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { memoize } from '../../model/memoize.ts'
import { statOf } from '../../system/files.ts'
import { checkMount, isMountDown } from '../../system/mounts/guard.ts'
import type { Declared } from './model/view.ts'
import { claimsOf } from './plan/claims.ts'
import { isStarterPlan, PLAN_FILE, readPlan } from './plan/file.ts'
import type { Plan } from './plan/plan.ts'

export interface PlanFile extends Declared {
  stamp: string
  hasText: boolean
}

/** Every frame asks about the same files. */
const REMEMBERED_CLAIMS = 2 * (LIMITS.rememberedFiles + LIMITS.treeEntries)
const NO_PLAN: Plan = { title: null, components: [], looseTasks: [], decisions: [], warnings: [] }

/** Gives `known` back while the file is unchanged or its mount is down. A plan that cannot be read becomes a warning. */
export function currentPlan(root: string, now: number, known?: PlanFile): PlanFile {
  const stats = statOf(join(root, PLAN_FILE))
  const stamp = [stats?.size, stats?.mtimeMs, stats?.ctimeMs, stats?.ino].join()
  if (known && (known.stamp === stamp || isMountDown(join(root, PLAN_FILE)))) return known
  const plan = planIn(root)
  return {
    ...{ plan, stamp, claims: memoize(claimsOf(plan), REMEMBERED_CLAIMS), isStarter: isStarterPlan(plan) },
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
