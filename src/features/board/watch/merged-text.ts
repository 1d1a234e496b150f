// Whether a text is what a merge with no conflict gives.

/**
 * It has the changes of both sides and no other, and one that both made may be there once. Each line is counted together
 * with the next, so that order matters. These counts add up, since git merges only changes with a line between them.
 */
export function isMergeOf(merged: string, base: string, ours: string, theirs: string): boolean {
  const counts = new Map<string, number[]>()
  for (const [version, text] of [base, ours, theirs, merged].entries()) {
    let previous = '\n'
    for (const line of [...text.split('\n'), '\n']) {
      const pair = `${previous}\n${line}`
      const each = counts.get(pair) ?? []
      each[version] = (each[version] ?? 0) + 1
      counts.set(pair, each)
      previous = line
    }
  }
  return [...counts.values()].every(([inBase = 0, inOurs = 0, inTheirs = 0, inMerged = 0]) => {
    const [one, other, both] = [inOurs - inBase, inTheirs - inBase, inMerged - inBase]
    const shared = one * other > 0 ? Math.sign(one) * Math.min(Math.abs(one), Math.abs(other)) : 0
    return (both - (one + other)) * (both - (one + other - shared)) <= 0
  })
}
