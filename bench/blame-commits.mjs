// blame-commits.mjs [--list] CLONE...: how often `perch blame --commit` names the session that a commit's trailer names.
// A clone must have Entire's branch `entire/checkpoints/v1`, which holds the transcripts. Only this script reads the
// trailers: perch is given the transcripts and the clone. `--list` also prints each commit that was not right.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { bundle } from '../scripts/lib/checkout.mjs'
import { importSource } from '../scripts/lib/import-source.mjs'
import { gitIn, unpackSessions } from './lib/public-sessions.mjs'

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true })
if (positionals.length === 0) {
  console.error('usage: blame-commits.mjs [--list] CLONE...')
  process.exit(2)
}
const { blameCommit } = await importSource('features/blame/blame.ts')
const { openPerch } = await importSource('engine/perch.ts')

/** `whole` are the commits for which the clone has every transcript as it was then: a mirror may lack large files. */
const noCounts = () => ({ commits: 0, named: 0, right: 0, whole: 0, wholeRight: 0 })
const total = noCounts()
for (const clone of positionals.map((path) => resolve(path))) {
  const home = mkdtempSync(join(tmpdir(), 'perch-blame-'))
  try {
    const counts = await evaluate(clone, home)
    for (const key of Object.keys(total)) total[key] += counts[key]
    report(basename(clone), counts)
  } finally {
    rmSync(home, { recursive: true })
  }
}
if (positionals.length > 1) report('all', total)

function report(name, { commits, named, right, whole, wholeRight }) {
  const share = (part, all) => `${part} of ${all}, ${((100 * part) / (all || 1)).toFixed(1)}%`
  console.log(`${name}: named ${share(right, named)}; all ${share(right, commits)}; whole ${share(wholeRight, whole)}`)
}

async function evaluate(clone, home) {
  const variables = { PATH: process.env.PATH, HOME: home }
  const git = gitIn(clone, home)
  const checkpoints = unpackSessions(git, home)
  execFileSync(process.execPath, [bundle, 'index'], { env: variables, stdio: 'ignore' })
  const perch = openPerch({ home, platform: process.platform, variables }, [])
  const counts = noCounts()
  const log = git('log', '-z', '--exclude=*entire/*', '--all', '--grep=Entire-Checkpoint:', '--format=%H %B').toString()
  for (const entry of log.split('\0')) {
    const named = [...entry.matchAll(/Entire-Checkpoint: (\w+)/g)].flatMap(([, id]) => checkpoints.get(id) ?? [])
    if (named.length === 0) continue
    const [sha, truth] = [entry.split(' ')[0], named.map(({ id }) => id)]
    const failed = ({ message }) => ({ subject: `FAILED: ${message}`, lines: '?', sessions: [] })
    const { subject, lines, sessions } = await blameCommit({ perch, open: [], all: true }, clone, sha).catch(failed)
    const isRight = sessions.length > 0 && truth.includes(sessions[0].session.id)
    counts.commits++
    counts.named += Number(sessions.length > 0)
    counts.right += Number(isRight)
    const isWhole = named.every(({ isPresent }) => isPresent)
    counts.whole += Number(isWhole)
    counts.wholeRight += Number(isWhole && isRight)
    if (isRight || !values.list) continue
    const said = sessions.map(({ session, lines }) => `${session.id}:${lines}`).join(' ')
    console.log(
      `  ${sha.slice(0, 9)} +${lines} ${subject.slice(0, 60)} | is ${[...new Set(truth)].join(' ')} | said ${said}`,
    )
  }
  perch.store.close()
  return counts
}
