// Lines up one revision's hunks with the edits' hunks. Distinctive lines count by themselves, others through them.

import { memoizeByKey } from '../../../model/memoize.ts'
import { MASK } from '../../../model/secrets/values.ts'
import { addedLines, type Hunk, isDistinctive, type Line, removedLines } from './hunks.ts'
import { addTo, type FileEdit, type How, type WrittenHunk, type WrittenLine } from './written.ts'

export interface Credit<Edit extends FileEdit> {
  edit: Edit
  how: How
  /** The revision only moved it within the file. */
  isMoved: boolean
  /** The line that it matched, and `edit`'s own, if that one only repeats it. Absent for a blank line. */
  line?: WrittenLine<Edit>
  first?: WrittenLine<Edit>
}

/** By the line's number in the revision. */
export type Credits<Edit extends FileEdit> = Map<number, Credit<Edit>>

/** What the history says of the edits, as seen from one revision. */
export interface Rules<Edit extends FileEdit> {
  isInTime(hunk: WrittenHunk<Edit>): boolean
  /** Of two edits with the same line, the one with the lower rank gets it, however well the other fits. */
  rankOf(edit: Edit): number
  isRemoved(line: WrittenLine<Edit>): boolean
  /** An ancestor has committed it. */
  isSpent(line: WrittenLine<Edit>): boolean
  /** The line that gets the credit, which may be an earlier edit's. Undefined if the revision cannot have taken it. */
  authorOf(line: WrittenLine<Edit>): { line: WrittenLine<Edit>; isMoved: boolean } | undefined
}

export interface Seeds<Edit extends FileEdit> {
  /** The lines from which a match may start. */
  byKey: Map<string, WrittenLine<Edit>[]>
  /** Those that may be parts of lines, each with the text that it replaced. */
  pieces: [WrittenLine<Edit>, replaced: string][]
}

/** A line that repeats more often than this in one hunk is reached from its neighbours. */
const MAX_REPEATS = 16
/** A shorter line needs a neighbour that agrees. */
const MIN_LONE_CHARS = 20
/** A run this long is no accident. A shorter one counts if `MIN_SHARE` of its hunk is in the revision. */
const SURE_RUN = 5
const MIN_SHARE = 1 / 3

export function seedsOf<Edit extends FileEdit>(hunks: WrittenHunk<Edit>[]): Seeds<Edit> {
  const seeds: Seeds<Edit> = { byKey: new Map(), pieces: [] }
  for (const hunk of hunks) {
    const { before, after, written, isNumbered } = hunk
    after.forEach((line, index) => {
      const each = written[index]
      if (!each || (written[index - 1] && !isDistinctive(line))) return
      if (seeds.byKey.get(line.key)?.at(-MAX_REPEATS)?.hunk !== hunk) addTo(seeds.byKey, line.key, each)
    })
    for (const edge of isNumbered ? [] : after.length + before.length > 2 ? [0, -1] : [0]) {
      const [piece, replaced] = [written.at(edge), before.at(edge)]
      if (piece && replaced?.isChanged) seeds.pieces.push([piece, replaced.key])
    }
  }
  return seeds
}

/** Equal lines that follow each other in a hunk of the revision and in one of an edit. */
interface Run<Edit extends FileEdit> {
  ours: Hunk
  theirs: WrittenHunk<Edit>
  /** In `ours.after`. The edit's index is `offset` more. */
  start: number
  end: number
  offset: number
}

export function creditLines<Edit extends FileEdit>(
  hunks: Hunk[],
  seeds: Seeds<Edit>,
  rules: Rules<Edit>,
): Credits<Edit> {
  const credits: Credits<Edit> = new Map()
  const used = new Set<WrittenLine<Edit>>()
  const claim: Claim<Edit> = (ours, line, isSure) => {
    const author = ours?.isChanged && line && !credits.has(ours.number) && !used.has(line) && rules.authorOf(line)
    if (!author || used.has(author.line)) return false
    used.add(line).add(author.line)
    const { edit } = author.line
    // A person may have changed what is masked.
    const how = isSure && !author.isMoved && !ours.key.includes(MASK) ? edit.how : 'likely'
    credits.set(ours.number, { edit, how, isMoved: author.isMoved, line, first: author.line })
    return true
  }
  const isInTime = memoizeByKey(rules.isInTime)
  const runs = rankedRuns(hunks, seeds, { ...rules, isInTime })
  for (const run of runs) claimDistinctive(run, claim)
  claimPieces(hunks, seeds, { ...rules, isInTime }, credits, claim)
  for (const hunk of hunks) claimNeighbours(hunk, credits, rules, claim)
  for (const run of runs) claimCommonBlocks(run, credits, claim)
  for (const hunk of hunks) claimBlanks(hunk, credits)
  return credits
}

type Claim<Edit extends FileEdit> = (
  ours: Line | undefined,
  line: WrittenLine<Edit> | undefined,
  isSure: boolean,
) => boolean

/** The runs that are more than chance, the best first. */
function rankedRuns<Edit extends FileEdit>(hunks: Hunk[], { byKey }: Seeds<Edit>, rules: Rules<Edit>): Run<Edit>[] {
  const present = new Set(hunks.flatMap(({ after }) => after.map(({ key }) => key)))
  const isMostlyHere = memoizeByKey(({ after, written }: WrittenHunk<Edit>) => {
    let [found, all] = [0, 0]
    after.forEach((each, index) => {
      const line = written[index]
      if (!line || rules.isRemoved(line) || !isDistinctive(each)) return
      all += each.key.length
      if (present.has(each.key)) found += each.key.length
    })
    return found >= all * MIN_SHARE
  })
  const isCommitted = memoizeByKey(({ written }: WrittenHunk<Edit>) =>
    written.some((line) => line && rules.isSpent(line)),
  )
  /** What is left of a hunk that was committed may be a repeated line, which git counted in another place. */
  const continuesCommitted = ({ ours, theirs, start, end, offset }: Run<Edit>): boolean => {
    let unspent = 0
    for (let at = start; at < end; at++) {
      const line = theirs.written[at + offset]
      if (line && !rules.isSpent(line)) unspent++
      else if (line && (!ours.after[at]?.isChanged || rules.authorOf(line))) return true
    }
    return unspent >= SURE_RUN
  }
  const isEvidence = (run: Run<Edit>): boolean => {
    const { ours, theirs, start, end } = run
    if (isCommitted(theirs) && !continuesCommitted(run)) return false
    const isLone = end - start === 1 && theirs.after.length > 1 && ours.after.length > 1
    if (isLone && (ours.after[start] as Line).key.length < MIN_LONE_CHARS) return false
    return end - start >= SURE_RUN || isMostlyHere(theirs)
  }
  // A small edit that is here with all its context outranks a larger, older one that had the same line.
  const lengthOf = ({ theirs, start, end }: Run<Edit>): number =>
    end - start === theirs.after.length && end - start >= 3 ? Number.MAX_SAFE_INTEGER : end - start
  const runs = hunks.flatMap((hunk) => runsIn(hunk, byKey, rules)).filter(isEvidence)
  // Sessions that had one task in several worktrees write many equal lines. The one that was kept has most.
  const matched = new Map<string, number>()
  for (const { theirs, start, end } of runs) {
    matched.set(theirs.edit.root, (matched.get(theirs.edit.root) ?? 0) + end - start)
  }
  const matchedIn = ({ theirs }: Run<Edit>): number => matched.get(theirs.edit.root) ?? 0
  return runs.sort(
    (a, b) =>
      rules.rankOf(a.theirs.edit) - rules.rankOf(b.theirs.edit) ||
      lengthOf(b) - lengthOf(a) ||
      matchedIn(b) - matchedIn(a) ||
      b.theirs.edit.at - a.theirs.edit.at,
  )
}

function runsIn<Edit extends FileEdit>(ours: Hunk, byKey: Seeds<Edit>['byKey'], rules: Rules<Edit>): Run<Edit>[] {
  const runs: Run<Edit>[] = []
  /** For each of the edits' hunks, where the last run at each offset ended. */
  const ends = new Map<WrittenHunk<Edit>, Map<number, number>>()
  const repeats = new Map<string, number>()
  ours.after.forEach(({ key, isChanged }, at) => {
    const seen = repeats.get(key) ?? 0
    if (!isChanged || seen >= MAX_REPEATS ** 2) return
    repeats.set(key, seen + 1)
    for (const { hunk: theirs, index } of byKey.get(key) ?? []) {
      const offset = index - at
      if ((ends.get(theirs)?.get(offset) ?? 0) > at || !rules.isInTime(theirs)) continue
      const agree = (place: number): boolean => (ours.after[place]?.key ?? '') === theirs.after[place + offset]?.key
      let [start, end] = [at, at + 1]
      while (agree(start - 1)) start--
      while (agree(end)) end++
      ends.set(theirs, (ends.get(theirs) ?? new Map()).set(offset, end))
      runs.push({ ours, theirs, start, end, offset })
    }
  })
  return runs
}

function claimDistinctive<Edit extends FileEdit>(
  { ours, theirs, start, end, offset }: Run<Edit>,
  claim: Claim<Edit>,
): void {
  // Where a new block ends as its neighbour does, git and the client may differ on which of the equal lines is new.
  const spare = new Map<string, WrittenLine<Edit>>()
  for (let at = start; at < end && !theirs.edit.isWhole; at++) {
    const [line, written] = [ours.after[at] as Line, theirs.written[at + offset]]
    if (written && !line.isChanged) spare.set(line.key, written)
  }
  for (let at = start; at < end; at++) {
    const [line, written] = [ours.after[at] as Line, theirs.written[at + offset]]
    if (!written) claim(line, spare.get(line.key), isDistinctive(line))
    else if (line.isChanged && isDistinctive(line)) claim(line, written, true)
  }
}

/** An edit that names only a part of a line wrote the line that this makes of a line that was there. */
function claimPieces<Edit extends FileEdit>(
  hunks: Hunk[],
  { byKey, pieces }: Seeds<Edit>,
  rules: Rules<Edit>,
  credits: Credits<Edit>,
  claim: Claim<Edit>,
): void {
  const left = addedLines(hunks).filter((line) => !credits.has(line.number) && isDistinctive(line))
  const removed = new Set(removedLines(hunks).map(({ key }) => key))
  for (const [piece, replaced] of left.length > 0 ? pieces.toReversed() : []) {
    if (!rules.isInTime(piece.hunk) || !rules.authorOf(piece)) continue
    const text = (piece.hunk.after[piece.index] as Line).key
    const wasThere = (key: string): boolean =>
      removed.has(key) ||
      (byKey.get(key)?.some(({ edit }) => edit.at <= piece.edit.at && edit.root === piece.edit.root) ?? false)
    for (const line of left.filter(({ key }) => key.includes(text))) {
      const olds = [line.key.replace(text, () => replaced), line.key.split(text).join(replaced)]
      // One piece may change many lines, so each gets a copy of it.
      if (olds.some(wasThere) && claim(line, { ...piece }, true))
        (credits.get(line.number) as Credit<Edit>).line = piece
    }
  }
}

/** From each credited line on, in both directions, past what later edits replaced but never past a line of nobody's. */
function claimNeighbours<Edit extends FileEdit>(
  { after }: Hunk,
  credits: Credits<Edit>,
  rules: Rules<Edit>,
  claim: Claim<Edit>,
): void {
  for (const step of [1, -1]) {
    /** For each hunk met since the last line of nobody's, the index of its next line. */
    const next = new Map<WrittenHunk<Edit>, number>()
    let last: WrittenHunk<Edit> | undefined
    for (const line of step > 0 ? after : after.toReversed()) {
      for (const [hunk, from] of line.isChanged && !credits.has(line.number) ? [...next].reverse() : []) {
        let index = from
        while (hunk.written[index] && rules.isRemoved(hunk.written[index] as WrittenLine<Edit>)) index += step
        if (hunk.after[index]?.key === line.key && claim(line, hunk.written[index], hunk === last && index === from))
          break
      }
      const matched = credits.get(line.number)?.line
      last = matched?.hunk
      if (matched) {
        next.delete(matched.hunk)
        next.set(matched.hunk, matched.index + step)
      } else next.clear()
    }
  }
}

/** Added lines that are all common count if they are here in full, between the lines that the edit had around them. */
function claimCommonBlocks<Edit extends FileEdit>(
  { ours, theirs, start, end, offset }: Run<Edit>,
  credits: Credits<Edit>,
  claim: Claim<Edit>,
): void {
  for (let from = start; from < end; from++) {
    if (!theirs.written[from + offset] || theirs.written[from + offset - 1]) continue
    let to = from
    while (theirs.written[to + offset]) to++
    const isFramed =
      (from > start || from + offset === 0) && (to < end || (to === end && to + offset === theirs.after.length))
    const isWholeFile = theirs.edit.isWhole && end - start === ours.after.length && end - start >= 3
    if (!isFramed || !(isWholeFile || ours.after.slice(start, end).some(isDistinctive))) continue
    // A common line goes with the distinctive one before it, which may have turned out to be nobody's.
    let leader = ours.after.slice(from, to).find(isDistinctive)
    for (let at = from; at < to; at++) {
      const line = ours.after[at] as Line
      if (isDistinctive(line)) leader = line
      if (!leader?.isChanged || credits.has(leader.number)) claim(line, theirs.written[at + offset], false)
    }
  }
}

function claimBlanks<Edit extends FileEdit>({ after, addedBlanks }: Hunk, credits: Credits<Edit>): void {
  for (const { number } of addedBlanks.size > 0 ? after : []) {
    const credit = credits.get(number)
    if (!credit?.first) continue
    const { edit, how, isMoved, first } = credit
    const { hunk, index } = first
    const theirs = (hunk.after[index] as Line).number
    for (const step of [-1, 1]) {
      for (let by = step; addedBlanks.has(number + by) && hunk.addedBlanks.has(theirs + by); by += step) {
        if (!credits.has(number + by)) credits.set(number + by, { edit, how, isMoved })
      }
    }
  }
}
