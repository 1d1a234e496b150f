import { Failure } from '../../model/errors.ts'
import type { OpenSession } from '../../model/session.ts'
import { sessionCalled } from '../../ui/terminal/choose.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson } from '../../ui/terminal/output.ts'
import { reviewOf } from './read.ts'
import type { Review } from './review.ts'
import { reviewLines } from './view/lines.ts'

/** Off a terminal, a review still fits the smallest screen. */
const SCREEN = { width: 80, height: 24 }
/** The command that was typed, and the next prompt. */
const SHELL_ROWS = 2

export async function run(input: Input): Promise<undefined> {
  const { words, has, sessions } = input
  const diffs = has('diff')
  if (words.length > 0) {
    const review = await reviewOf(input, await sessionCalled(input, words.join(' ')), { diffs, cached: true })
    if (!review) throw new Failure('that session has just been forgotten')
    return void (has('json') ? printJson(review) : printReviews(input, [review]))
  }

  // In the order in which `perch jump` takes them.
  const done = (await sessions.status()).sessions.filter(({ unseen }) => unseen).sort((a, b) => a.since - b.since)
  if (done.length === 0 && !has('json')) {
    return void print(['Nothing to review: no finished session is unseen. `perch review REF` shows any session.'])
  }
  // Another session may have written the same files, or be the one that a fork copied.
  if (done.length > 0) await sessions.search({ limit: 0 })
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb'
  if (isInteractive && !has('json')) return void print(await (await import('./walk.ts')).walk(input, done))
  const reviews = await reviewsOf(input, done, diffs)
  return void (has('json') ? printJson(reviews) : printReviews(input, reviews))
}

async function reviewsOf(input: Input, done: OpenSession[], diffs: boolean): Promise<Review[]> {
  const reviews = await Promise.all(done.map((session) => reviewOf(input, session, { diffs, cached: true })))
  return reviews.flatMap((review) => review ?? [])
}

function printReviews({ env, has }: Input, reviews: Review[]): void {
  const { isTTY, rows } = process.stdout
  const width = columns()
  const screen = isTTY && rows && Number.isFinite(width) ? { width, height: rows } : SCREEN
  const size = has('full') ? { width } : { width: screen.width, height: screen.height - SHELL_ROWS }
  const style = { palette: paletteFor(), home: env.home }
  print(reviews.flatMap((review, index) => [...(index > 0 ? [''] : []), ...reviewLines(review, style, size)]))
}
