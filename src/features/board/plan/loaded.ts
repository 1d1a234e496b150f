// A served repository's PLAN.md, with the components that claim each file. It is read again only when it changes.
import { join } from 'node:path'
import picomatch from 'picomatch'
import { messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { memoize } from '../../../model/memoize.ts'
import { statOf } from '../../../system/files.ts'
import { checkMount, isMountDown } from '../../../system/mounts/guard.ts'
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

/** From a repository-relative path, with `/`, to the ids of the components that claim it, in plan order. */
export function claimsOf({ components }: Plan): Claims {
  const claims = components.map(({ id, files }) => ({
    id,
    included: files.filter((glob) => !isExclusion(glob)).map(matcher),
    excluded: files.filter(isExclusion).map((glob) => matcher(glob.slice(1))),
  }))
  return (spelled) => {
    const path = spelled.normalize()
    const fits = (matches: (path: string) => boolean): boolean => matches(path)
    return claims.filter(({ included, excluded }) => included.some(fits) && !excluded.some(fits)).map(({ id }) => id)
  }
}

const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob)

function matcher(glob: string): (path: string) => boolean {
  // Web frameworks have folders such as `(shop)`, which picomatch would take for a group.
  const pattern = glob.replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '[(]$1[)]')
  const mayBeFolder = !/[*?]/.test(glob)
  const matches = picomatch(mayBeFolder ? [pattern, `${pattern}/**`] : pattern, { dot: true, windows: false })
  return (path) => path === glob || path.startsWith(`${glob}/`) || matches(path)
}
