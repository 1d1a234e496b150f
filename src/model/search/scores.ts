// A score for each session, by its key; 0 for one that does not match. Dense, since a common word is in them all.

export type Scores = Float64Array

export function countOf(scores: Scores): number {
  let count = 0
  for (let key = 0; key < scores.length; key++) if (scores[key]) count++
  return count
}

export function keysOf(scores: Scores): number[] {
  const keys: number[] = []
  for (let key = 0; key < scores.length; key++) if (scores[key]) keys.push(key)
  return keys
}

/** The total of each session that is in at least `needs` of the lists. */
export function sumOf(lists: Scores[], needs: number): Scores {
  const [first = new Float64Array()] = lists
  if (lists.length <= 1) return first
  const totals = new Float64Array(first.length)
  const counts = new Uint8Array(first.length)
  for (const list of lists) {
    for (let key = 0; key < list.length; key++) {
      const score = list[key]
      if (!score) continue
      totals[key] = (totals[key] ?? 0) + score
      counts[key] = (counts[key] ?? 0) + 1
    }
  }
  for (let key = 0; key < totals.length; key++) if ((counts[key] ?? 0) < needs) totals[key] = 0
  return totals
}

/** Scores within about a tenth of each other are as good as equal, and the later session goes first. */
export function grade(score: number): number {
  return Math.round(Math.log(score) * 10)
}

/** The `count` best of `latestFirst`, in order. */
export function bestOf(latestFirst: number[], scores: Scores, count: number): number[] {
  const byGrade = new Map<number, number[]>()
  for (const key of latestFirst) {
    const own = grade(scores[key] ?? 0)
    const equals = byGrade.get(own)
    if (!equals) byGrade.set(own, [key])
    else if (equals.length < count) equals.push(key)
  }
  return [...byGrade]
    .sort((a, b) => b[0] - a[0])
    .flatMap(([, keys]) => keys)
    .slice(0, count)
}
