// Which writes to one file in two checkouts have yet to meet. Git is asked again only when the file or a HEAD has changed.
import { join } from 'node:path'
import { groups, type Some } from '../../model/groups.ts'
import type { Times } from '../../system/divergence.ts'
import { fileSignature } from '../../system/files.ts'
import type { Perch } from '../perch.ts'
import type { Apart, Pair, Written } from './compare-writes.ts'
import { GitAnswers, headSignature } from './git-answers.ts'

export interface Unmerged extends Pair {
  /** The checkout that has their change now. */
  there: string
}

export async function unmergedAmong(perch: Perch, pairs: Pair[]): Promise<Unmerged[]> {
  const answers = new GitAnswers(perch)
  const present = groups(
    pairs.filter(({ theirs }) => !theirs.isGone),
    (pair) => sides(pair).map(({ checkout }) => checkout),
  )
  const apart = new Set((await Promise.all(present.map((same) => betweenCheckouts(perch, answers, same)))).flat())
  // Their worktree is gone, or has gone on to other work.
  const rest = groups(
    pairs.filter(
      (pair) => !apart.has(pair) && sides(pair).every(({ checkout, repository }) => checkout !== repository),
    ),
    ({ own }) => own.checkout,
  )
  const behind = (await Promise.all(rest.map((same) => againstMain(perch, answers, same)))).flat()
  answers.save()
  return [
    ...[...apart].map((pair) => ({ ...pair, there: pair.theirs.checkout })),
    ...behind.map((pair) => ({ ...pair, there: pair.own.repository })),
  ]
}

const sides = ({ own, theirs }: Pair): [Written, Written] =>
  own.checkout < theirs.checkout ? [own, theirs] : [theirs, own]

/** `same` are of two checkouts. */
async function betweenCheckouts(perch: Perch, answers: GitAnswers, same: Some<Pair>): Promise<Pair[]> {
  const [{ checkout: one, repository }, { checkout: other }] = sides(same[0])
  const heads = [one, other, repository].map(headSignature).join()
  const files = groups(same, ({ own }) => own.name).map((pairs) => {
    const { name } = pairs[0].own
    const signature = `${heads} ${fileSignature(join(one, name), join(other, name))}`
    return { pairs, key: ['apart', one, other, name], signature }
  })
  const found = await answers.to(files, async (some) => {
    const { apartIn } = await import('./compare-writes.ts')
    return apartIn(
      perch,
      repository,
      [one, other],
      some.map(({ pairs }) => pairs[0]),
    )
  })
  return files.flatMap(({ pairs }, index) => {
    if (!Array.isArray(found[index])) return []
    const [shared, merged] = found[index] as Apart
    const areLater = (pair: Pair, [first, second]: Times): boolean[] => {
      const [a, b] = sides(pair)
      return [a.at > first, b.at > second]
    }
    return pairs.filter((pair) => areLater(pair, shared).every(Boolean) && areLater(pair, merged).some(Boolean))
  })
}

/** `same` have their `own` in one worktree. */
async function againstMain(perch: Perch, answers: GitAnswers, same: Some<Pair>): Promise<Pair[]> {
  const { checkout, repository } = same[0].own
  const heads = [checkout, repository].map(headSignature).join()
  const questions = same.map((pair) => {
    const { own, theirs } = pair
    const key = ['behind', own.path, theirs.path, `${own.key} ${own.at} ${theirs.key} ${theirs.at}`]
    return { pair, key, signature: `${heads} ${fileSignature(join(checkout, own.name))}` }
  })
  const found = await answers.to(questions, async (some) => {
    const { areBehind } = await import('./compare-writes.ts')
    return areBehind(
      perch,
      repository,
      checkout,
      some.map(({ pair }) => pair),
    )
  })
  return same.filter((_, index) => found[index] === true)
}
