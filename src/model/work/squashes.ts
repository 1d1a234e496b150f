// Whether the main branch has taken a change, where no ancestry says so: by a squash or a pick, perhaps with a conflict.
import { countLines, holdsChange, type Version } from './merge-risks.ts'

export interface Commit {
  sha: string
  /** Both are to the second. */
  authoredAt: number
  committedAt: number
  message: string
  /** The new blob of each file that it changed. None for a merge. */
  files: Map<string, string>
}

/** One file on a worktree's branch and on the main branch, since the last commit that both have. */
export interface Histories {
  name: string
  base: Version
  /** Each latest first. */
  own: Commit[]
  main: Commit[]
  /** Those of `own` that `textIn` knows. It also knows those of `main` that changed the file, and each `SHA^`. */
  read: Set<Commit>
  textIn(commit: string): Version
  /** When commits were made in the main checkout. */
  madeInMain: number[]
  /** When sessions wrote the file there. */
  editedAt(): number[]
}

/** The latest of the worktree's commits whose `text` of the file the main branch has taken, and `by` which commit. */
export function lastTaken(histories: Histories): { commit: Commit; text: Version; by: Commit } | undefined {
  const { base, own, main, read, textIn } = histories
  for (const [index, commit] of own.entries()) {
    const source = own.slice(index).find((each) => read.has(each))
    const text = source && textIn(source.sha)
    if (!source || holdsChange(base, text)(base)) continue
    const next = own[index - 1]?.committedAt ?? Infinity
    const files = new Map(
      own
        .slice(index)
        .toReversed()
        .flatMap((each) => [...each.files]),
    )
    const by = main.findLast(
      (each) =>
        each.message.includes(commit.sha) ||
        isPickOf(commit, each) ||
        (each.committedAt >= commit.committedAt &&
          each.committedAt <= next &&
          isSquash(histories, each, { text, files, at: commit.committedAt })),
    )
    if (by) return { commit, text, by }
  }
  return undefined
}

const subjectOf = ({ message }: Commit): string | undefined => message.split('\n', 1)[0]

/** A pick keeps the author's time and the subject, whatever became of the lines. */
const isPickOf = (commit: Commit, pick: Commit): boolean =>
  pick.authoredAt === commit.authoredAt &&
  pick.committedAt > commit.committedAt &&
  subjectOf(pick) === subjectOf(commit)

/** `branch` is the worktree's as it stood when `commit` was made. */
function isSquash(
  { name, base, main, textIn, madeInMain, editedAt }: Histories,
  commit: Commit,
  branch: { text: Version; files: Commit['files']; at: number },
): boolean {
  const [before, after] = [textIn(`${commit.sha}^`), textIn(commit.sha)]
  const hasFile = commit.files.has(name)
  if (hasFile && holdsChange(base, branch.text)(after)) return true
  // What is left is a conflict that was resolved with other lines, which needs an earlier change on the main branch.
  if (!main.slice(main.indexOf(commit) + 1).some(({ files }) => files.has(name))) return false
  const others = [...branch.files].filter(([file]) => file !== name)
  if (!others.every(([file]) => commit.files.has(file))) return false
  if (others.some(([file, blob]) => commit.files.get(file) === blob)) return true
  if (!hasFile) return false
  if (bringsWords(base, branch.text, before, after)) return true
  // This may also be an edit of the user's own, but a false alarm that never ends would cost more.
  return (
    rewritesConflict(base, branch.text, before, after) &&
    madeInMain.includes(commit.committedAt) &&
    !editedAt().some((at) => at > branch.at && at <= commit.committedAt + 999)
  )
}

const wordsIn = (text: Version): string[] => text?.match(/[\p{L}\p{N}_]+/gu) ?? []

/** Whether going from `before` to `after` brought in the words that are new in `changed`. */
function bringsWords(base: Version, changed: Version, before: Version, after: Version): boolean {
  const [known, brought] = [new Set([...wordsIn(base), ...wordsIn(before)]), new Set(wordsIn(after))]
  const fresh = wordsIn(changed).filter((word) => !known.has(word))
  return fresh.length > 0 && fresh.every((word) => brought.has(word))
}

/** Whether `changed` and `before` replaced the same line of `base`, and `after` replaces a new line of `before` again. */
function rewritesConflict(base: Version, changed: Version, before: Version, after: Version): boolean {
  const removed = (from: Version, to: Version): string[] => {
    const left = countLines(to)
    return [...countLines(from)].flatMap(([line, count]) => (count > (left.get(line) ?? 0) ? line : []))
  }
  const overlap = (some: string[], others: string[]): boolean =>
    new Set([...some, ...others]).size < some.length + others.length
  return (
    overlap(removed(base, changed), removed(base, before)) && overlap(removed(before, base), removed(before, after))
  )
}

/**
 * Tells whether a version has what a session's `diffs` did to `base`: over half of its new lines, or else of its
 * removals. Lines are compared by their words, which a formatter leaves alone.
 */
export function holdsEdits(base: Version, diffs: string[]): (version: Version) => boolean {
  const wordsOf = (line: string): string => wordsIn(line).join(' ')
  const linesOf = (text: Version) => countLines(text?.split('\n').map(wordsOf).join('\n'))
  const net = new Map<string, number>()
  for (const line of diffs.flatMap((diff) => diff.split('\n'))) {
    const words = wordsOf(line)
    if (words && /^[+-]/.test(line)) net.set(words, (net.get(words) ?? 0) + (line.startsWith('+') ? 1 : -1))
  }
  const before = linesOf(base)
  const added = [...net].filter(([line, count]) => count > 0 && !before.has(line))
  const changes = added.length > 0 ? added : [...net].filter(([line, count]) => count < 0 && before.has(line))
  return (version) => {
    const after = linesOf(version)
    const made = changes.filter(([line, count]) => ((after.get(line) ?? 0) - (before.get(line) ?? 0)) * count > 0)
    return made.length * 2 > changes.length
  }
}
