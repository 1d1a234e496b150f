// Finds PLAN.md and reads it.
import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { Failure, messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type Environment, expandPath } from '../../../system/environment.ts'
import { isFolder, isMissing, statOf } from '../../../system/files.ts'
import { checkoutOf } from '../../../system/git.ts'
import { checkMount } from '../../../system/mounts/guard.ts'
import { parsePlan } from './parse.ts'
import type { Plan } from './plan.ts'
import { STARTER_IDS } from './plan.ts'

export const PLAN_FILE = 'PLAN.md'

/** Undefined when the folder has no plan. One that is there but cannot be read is a `Failure`. */
export function readPlan(dir: string): Plan | undefined {
  const path = join(dir, PLAN_FILE)
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error('it is not a file')
    if (stats.size > LIMITS.planBytes) throw new Error(`it is over the limit of ${LIMITS.planBytes / 2 ** 20} MiB`)
    const text = new TextDecoder().decode(readFileSync(path))
    if (text.includes('\0')) throw new Error('it is not UTF-8 text; save it as UTF-8')
    return parsePlan(text)
  } catch (error) {
    if (isMissing(error)) return undefined
    throw new Failure(`cannot read ${path}: ${messageOf(error)}`)
  }
}

/** The current folder when none is typed. A plan's own path stands for its folder. */
export function folderNamed(env: Environment, typed = '.'): string {
  const named = expandPath(env, typed)
  const dir = basename(named) === PLAN_FILE && statOf(named)?.isFile() ? dirname(named) : named
  checkMount(dir)
  if (!isFolder(dir)) throw new Failure(`${dir} is not a folder`)
  return dir
}

/** The plan of the folder that was typed. With none typed, that of this folder or else of its repository. */
export function findPlan(env: Environment, typed: string | undefined): { path: string; plan: Plan } {
  const dir = folderNamed(env, typed)
  const checkout = typed === undefined ? checkoutOf(dir, env.home) : undefined
  for (const each of checkout ? [dir, checkout.worktree ?? checkout.repository] : [dir]) {
    const plan = readPlan(each)
    if (plan) return { path: join(each, PLAN_FILE), plan }
  }
  throw new Failure(`there is no ${PLAN_FILE} in ${dir}. perch init starts one.`)
}

/** Still the placeholder that `init` wrote. */
export function isStarterPlan({ components }: Plan): boolean {
  const ids = components.flatMap((component) => [component, ...component.tasks]).map(({ id }) => id)
  return ids.join() === `${STARTER_IDS.component},${STARTER_IDS.task}`
}
