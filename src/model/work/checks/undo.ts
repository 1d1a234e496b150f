// Git commands that put code aside or back, so that a check before them was not of the work as it stands.
import { needsChecking } from '../project-files.ts'

export type Undo = 'stash' | 'pop' | 'restore'

const LOCK_FILE = /[-.]lock(?:b|\.json|\.yaml)?$|go\.sum$/

/** `words` begin with the program. */
export function undoOf(words: string[]): Undo | undefined {
  if (words[0] !== 'git') return undefined
  const verb = words[1] ?? ''
  if (!/^(?:stash|reset|restore|checkout)$/.test(verb)) return undefined
  const rest = words.slice(2)
  const [first = ''] = rest
  if (verb === 'stash')
    return /^(?:$|-|push|save)/.test(first) ? 'stash' : /^(?:pop|apply)$/.test(first) ? 'pop' : undefined
  if (verb === 'reset') return rest.includes('--hard') ? 'restore' : undefined
  const restores =
    verb === 'restore'
      ? !rest.includes('--staged') || rest.includes('--worktree')
      : !/^-[bB]/.test(first) && rest.some((word) => /^--$|\.[a-z]*$/.test(word))
  const isCode = (word: string): boolean =>
    !/^-|^HEAD/.test(word) && !LOCK_FILE.test(word) && needsChecking(word, undefined)
  return restores && rest.some(isCode) ? 'restore' : undefined
}

export interface Undoable<Run> {
  /** Oldest first. */
  checks?: Run[]
  stashedAt?: number | undefined
  editedAt?: number
}

/** Runs under a stash are dropped once it is popped. A failure of code that was then restored says nothing any more. */
export function noteUndo<Run extends { at: number; passed: boolean | null }>(
  state: Undoable<Run>,
  undo: Undo,
  at: number,
): void {
  const { checks = [], stashedAt = at, editedAt = 0 } = state
  if (undo === 'restore') {
    for (const run of checks) if (run.passed === false && run.at >= editedAt && run.at < at) run.passed = null
    return
  }
  // After an edit, what ran under the stash was other work.
  if (undo === 'pop' && editedAt <= stashedAt)
    state.checks = checks.filter((run) => run.at <= stashedAt || run.at >= at)
  state.stashedAt = undo === 'stash' ? at : undefined
}
