// blame-commits.mjs [--list] CLONE...: how often `perch blame --commit` names the session that a commit's trailer names.
// A clone must have Entire's branch `entire/checkpoints/v1`, which holds the transcripts. Only this script reads the
// trailers: perch is given the transcripts and the clone. `--list` also prints each commit that was not right.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { bundle } from '../scripts/lib/checkout.mjs'
import { importSource } from '../scripts/lib/import-source.mjs'

/** Where each client keeps a session, by Entire's name for the client. */
const PLACES = {
  'Claude Code': (id) => `.claude/projects/sessions/${id}.jsonl`,
  Codex: (id) => `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
  'Copilot CLI': (id) => `.copilot/session-state/${id}/events.jsonl`,
  Pi: (id) => `.pi/agent/sessions/sessions/2026-01-01T00-00-00-000Z_${id}.jsonl`,
}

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
  const git = (...words) =>
    execFileSync('git', ['-C', clone, ...words], { env: variables, maxBuffer: 2 ** 30, stdio: 'pipe' })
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

/** Writes the longest copy of each transcript. Gives each checkpoint's sessions, if the clone has one's transcript. */
function unpackSessions(git, home) {
  const [branch] =
    git('for-each-ref', '--format=%(refname)')
      .toString()
      .match(/^.*entire\/checkpoints\/v1$/m) ?? []
  if (!branch) throw new Error('the clone has no branch entire/checkpoints/v1')
  const listed = git('ls-tree', '-r', '-l', branch).toString()
  const files = [...listed.matchAll(/^\d+ blob (\w+) +(\d+)\t(.*)/gm)].map(([, blob, size, path]) => ({
    blob,
    size: Number(size),
    path,
  }))
  const checkpoints = new Map()
  const longest = new Map()
  for (const [, path] of listed.matchAll(/\t(\w+\/\w+\/\d+\/metadata\.json)$/gm)) {
    const { session_id: id, agent } = JSON.parse(git('show', `${branch}:${path}`))
    const checkpoint = path.split('/').slice(0, 2).join('')
    const file = files.find((each) => each.path === `${dirname(path)}/full.jsonl`)
    checkpoints.set(checkpoint, [...(checkpoints.get(checkpoint) ?? []), { id, isPresent: Boolean(file) }])
    if (file && PLACES[agent] && file.size > (longest.get(id)?.size ?? 0))
      longest.set(id, { ...file, place: PLACES[agent](id) })
  }
  for (const { place, blob } of longest.values()) {
    mkdirSync(dirname(join(home, place)), { recursive: true })
    writeFileSync(join(home, place), git('cat-file', 'blob', blob))
  }
  return new Map([...checkpoints].filter(([, sessions]) => sessions.some(({ id }) => longest.has(id))))
}
