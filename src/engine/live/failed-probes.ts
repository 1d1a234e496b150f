// Keeps a probe that fails from costing more than the sessions or the step that needed it.
import { ProbeFailed } from '../../model/errors.ts'

/** Sessions that could not be checked: all of a client's, or those in one `root` on the other side of WSL. */
export interface Unchecked {
  client: string
  root?: string | undefined
  why: string
}

/** Undefined for a session that was checked. */
export function whyUnchecked(unchecked: Unchecked[], client: string, root: string | null): string | undefined {
  return unchecked.find((each) => each.client === client && (each.root === undefined || each.root === root))?.why
}

/** Whether this system's own processes could not be checked. */
export const isUncheckedHere = (unchecked: Unchecked[]): boolean => unchecked.some(({ root }) => root === undefined)

/** Undefined, with the client noted in `unchecked`, if a probe fails. */
export function checking<Result>(unchecked: Unchecked[], client: string, work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof ProbeFailed)) throw error
    unchecked.push({ client, why: error.message })
    return undefined
  }
}

/** For a step that the next poll can make up for. */
export async function unlessProbeFails<Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof ProbeFailed) return undefined
    throw error
  }
}
