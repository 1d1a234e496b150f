// `review` and `blame`, on a repository with one long file that many sessions have edited, a commit for each.
import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { claudeRecords } from '../history/claude.mjs'
import { makeSession } from '../history/session.mjs'
import { interleave } from '../lib/measure.mjs'
import { amountRow } from '../lib/rows.mjs'

const WRITERS = 200
const LINES_EACH = 5
const HOUR_MS = 3_600_000

export default function work({ home, data, perch, perchJson }) {
  const repository = join(home, 'code', 'ledger')
  const file = join(repository, 'index.ts')
  // The history's own folders are links, and stay as they are.
  const root = join(home, 'more-claude')
  const [config, folder] = [join(data, 'config.json'), join(root, 'projects', 'ledger')]
  for (const each of [repository, folder, data]) mkdirSync(each, { recursive: true })
  const git = (at, ...args) => {
    const date = new Date(at).toISOString()
    const env = { PATH: process.env.PATH, HOME: home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }
    execFileSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], { cwd: repository, env })
  }
  git(0, 'init', '-q')

  let text = ''
  const writers = Array.from({ length: WRITERS }, (_, writer) => {
    const lines = Array.from({ length: LINES_EACH }, (_, line) => `export const rate${writer}x${line} = rateOf(${line})\n`)
    text += lines.join('')
    const session = { ...makeSession(8, 'claude'), cwd: repository }
    session.turns[0].steps.push({ path: file, command: null, output: text })
    let at = Date.now() - (WRITERS - writer + 1) * HOUR_MS
    const records = claudeRecords(session, () => new Date((at += 1000)).toISOString())
    writeFileSync(join(folder, `${session.id}.jsonl`), records.map((each) => `${JSON.stringify(each)}\n`).join(''))
    writeFileSync(file, text)
    git(at, 'add', '.')
    git(at, 'commit', '-qm', `Add rates ${writer}`)
    return session.id
  })
  writeFileSync(config, JSON.stringify({ roots: [{ client: 'claude', path: root }] }))

  try {
    const blamed = perchJson('blame', file).map(({ session }) => session?.id)
    if (blamed.join() !== writers.flatMap((id) => Array(LINES_EACH).fill(id)).join()) {
      throw new Error('blame does not give each line to its writer')
    }
    const [longest] = perchJson('find', '--limit', '1000000').sort(
      (a, b) => b.updatedAt - b.startedAt - (a.updatedAt - a.startedAt),
    )
    const times = interleave(5, {
      'blame, 1,000 lines by 200 sessions': perch('blame', file),
      review: perch('review', writers.at(-1)),
      'review, of the longest session': perch('review', longest.id),
    })
    return Object.entries(times).map(([name, { wall }]) => amountRow(name, wall, ' ms', 1000))
  } finally {
    rmSync(config)
    rmSync(root, { recursive: true })
  }
}
