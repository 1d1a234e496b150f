// Sessions' scores, and the order that they give.

/** A score for each session, by its key; 0 for one that does not match. */
export type Scores = Float64Array

export function keysOf(scores: Scores): number[] {
  const keys: number[] = []
  for (let key = 0; key < scores.length; key++) if (scores[key]) keys.push(key)
  return keys
}

/** Scores within about a fiftieth of each other are as good as equal, and the later session goes first. */
export function grade(score: number): number {
  return Math.round(Math.log(score) * 50)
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
