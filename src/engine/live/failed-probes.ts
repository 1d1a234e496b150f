// Keeps a probe that fails from costing more than the sessions or the step that needed it.
import { ProbeFailed } from '../../model/errors.ts'

/** By client, why its sessions could not be checked. */
export type Unchecked = Map<string, string>

/** Undefined, with the client noted in `unchecked`, if a probe fails. */
export function checking<Result>(unchecked: Unchecked, client: string, work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof ProbeFailed)) throw error
    unchecked.set(client, error.message)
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
