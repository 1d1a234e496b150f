// Events to records, and records to what a session did.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyEvent, newFragment } from '../../../src/model/fragment.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { recordsToStore } from '../../../src/model/work/fold.ts'
import { mergedRecords } from '../../../src/model/work/records.ts'
import { checksOf, commandsIn, commitsIn, editOf, editsIn, filesOf } from '../../../src/model/work/resolve.ts'
import { masked, pemLine, secretCases, typed } from '../../support/secrets.js'

const CWD = '/home/dev/shop'

/** Each list of events is one read, and only the summary's JSON carries over to the next. */
function recordsOf(...reads) {
  let [summary, at] = [{ ...newFragment().summary, cwd: CWD }, 0]
  return reads.flatMap((events) => {
    const pending = newFragment(JSON.parse(JSON.stringify(summary)))
    for (const event of events) applyEvent(pending, { at: ++at, ...event })
    summary = pending.summary
    return JSON.parse(JSON.stringify(recordsToStore(pending.work)))
  })
}

function workOf(stored) {
  const records = mergedRecords(stored)
  const edits = editsIn(records, CWD)
  return {
    commands: commandsIn(records),
    edits: edits.map(editOf),
    files: filesOf(edits),
    checks: checksOf(records, edits, CWD),
    commits: commitsIn(records).map(({ sha, subject }) => ({ sha, subject })),
  }
}

const done = (...events) => workOf(recordsOf(events))
const ran = (id, command, result, output) => [
  { type: 'commandRun', id, command },
  { type: 'commandEnded', id, result, output, exitCode: { ok: 0, failed: 1 }[result] },
]
const wrote = (id, path, change) => ({ type: 'fileWritten', id, path, change })
const diffOf = (path, change) => done(wrote('a', path, change)).edits[0]

test('a command is unfinished until it ends, and of unknown result where the client gives no id', () => {
  const { commands } = done(
    { type: 'commandRun', id: 'a', command: 'sleep 9' },
    { type: 'commandRun', command: 'ls' },
    ...ran('b', 'false', 'failed', 'no luck'),
    ...ran('c', 'true', 'ok', 'much to say'),
  )
  expect(commands.map(({ command, result, exitCode, output }) => [command, result, exitCode, output])).toEqual([
    ['sleep 9', 'unfinished', null, null],
    ['ls', null, null, null],
    ['false', 'failed', 1, 'no luck'],
    ['true', 'ok', 0, null],
  ])
})

test('a model that gives its calls one id keeps each result', () => {
  const { commands } = done(...ran('0', 'make', 'failed'), ...ran('0', 'make', 'ok'), ...ran('0', 'ls', 'ok'))
  expect(commands.map(({ command, result }) => `${command} ${result}`)).toEqual(['make failed', 'make ok', 'ls ok'])
})

test('an edit that was only proposed, or whose command was refused, counts for nothing', () => {
  const { files } = done(
    { type: 'editProposed', id: 'a', path: 'denied.js', change: { content: 'one\n' } },
    ...ran('b', "cat > refused.js <<'EOF'\none\nEOF", 'refused'),
    { type: 'editProposed', id: 'c', path: 'cart.js', change: { diff: '@@\n-one\n+two\n+three' } },
    wrote('c', 'cart.js'),
    wrote('d', 'cart.js', { diff: '@@\n+four' }),
    wrote('e', 'logo.png'),
  )
  expect(files).toEqual([
    { path: `${CWD}/cart.js`, added: 3, removed: 1, isDeleted: false },
    { path: `${CWD}/logo.png`, added: null, removed: null, isDeleted: false },
  ])
})

test('an edit that was read before its folder was known, and again after, counts once', () => {
  const [record] = recordsOf([wrote('a', 'cart.js', { diff: '@@\n+one' })])
  expect(workOf([{ ...record, path: 'cart.js' }, record]).files).toMatchObject([{ path: `${CWD}/cart.js`, added: 1 }])
})

test('a commit that the client and the output both tell of counts once', () => {
  const { commits } = done(...ran('a', 'git commit -m "Add tax"', 'ok', '[main 1ebaef3] Add tax\n 1 file changed'), {
    type: 'committed',
    id: 'a',
    sha: '1ebaef3',
  })
  expect(commits).toEqual([{ sha: '1ebaef3', subject: 'Add tax' }])
})

test('every secret that is masked in a prompt is masked in a file, and in the lines that a diff adds or removes', () => {
  const lineCount = (text) => text.split('\n').length
  const signed = (sign, text) => `@@\n${text.replace(/^/gm, sign)}`
  const cases = secretCases(1).filter((each) => lineCount(typed(each)) === lineCount(masked(each)) && !/\r/.test(each))
  expect(cases.length).toBeGreaterThan(100)
  for (const each of cases) {
    expect(diffOf('a.js', { content: typed(each) }).diff).toContain(signed('+', masked(each)))
    for (const sign of '+-')
      expect(diffOf('a.js', { diff: signed(sign, typed(each)) }).diff).toBe(signed(sign, masked(each)))
  }
})

test('the lines after a private key stay in their places', () => {
  const body = ['MIIEowIBAAKCAQEA7bq98sKx3Lw0aZr5Tn2VhYc6Ud1Gj4Pm', 'Qe8Rt5Yu2Io9Pa3Sd6Fg1Hj7Kl4Zx0Cv8Bn5Mq2Wr7Ty3Ui6']
  const lines = [pemLine('BEGIN'), ...body, pemLine('END')].map((line) => `+${line}`)
  const { diff } = diffOf('a.js', { diff: ['@@', ' before', '-old', ...lines, ' after'].join('\n') })
  expect(diff).toBe(['@@', ' before', '-old', '+[masked]', '+', '+', '+', ' after'].join('\n'))
})

test('the middle of a private key is masked, whose header the hunk does not show', () => {
  const line = (n) => `Q${n}IEowIBAAKCAQEA7bq98s3kLmNoPqRsTuVwXyZ0123456789abcdefghijklmn`
  const { diff } = diffOf('a.js', { diff: `@@\n ${line(1)}\n-${line(2)}\n+${line(3)}\n after` })
  expect(diff).toBe('@@\n [masked]\n-[masked]\n+[masked]\n after')
  const hashes = `@@\n+${'3fa9'.repeat(16)}\n+${'07bc'.repeat(16)}`
  expect(diffOf('a.js', { diff: hashes }).diff).toBe(hashes)
})

test.each(['.env', 'app/.env.local', 'id_ed25519', 'tls/server.key'])('of %s only the counts are kept', (path) => {
  expect(diffOf(path, { content: 'MODE=hunter2\n' })).toMatchObject({ added: 1, removed: 0, diff: null })
  expect(diffOf('.env.example', { content: 'MODE=dev\n' }).diff).toContain('+MODE=dev')
})

test('an edit past the limit is counted whole, and cut at a line', () => {
  const edit = diffOf('data.csv', { content: 'one, two\n'.repeat(LIMITS.editChars) })
  expect(edit).toMatchObject({ added: LIMITS.editChars, isCut: true })
  expect(edit.diff.endsWith('\n+one, two')).toBe(true)
})

const step = fc.oneof(
  fc
    .tuple(
      fc.constantFrom('npm test', 'npm test | tail', 'ls', 'git commit -qm Tax', "cat > a.js <<'E'\none\nE"),
      fc.constantFrom('ok', 'failed', 'refused', 'unfinished'),
    )
    .map(
      ([command, result]) =>
        (id) =>
          ran(id, command, result, 'said'),
    ),
  fc.constantFrom('a.js', 'b.js').chain((path) =>
    fc.constantFrom(
      (id) => [wrote(id, path, { diff: '@@\n-one\n+two' })],
      (id) => [{ type: 'editProposed', id, path, change: { content: 'one\n' } }],
      (id) => [{ type: 'editProposed', id, path, change: { content: 'one\n' } }, wrote(id, path)],
    ),
  ),
)

test('the work is the same wherever reads end, and however often the file is read', () => {
  const property = fc.property(fc.array(step), fc.array(fc.nat(20)), (steps, cuts) => {
    const events = steps.flatMap((make, index) => make(`call${index}`))
    const ends = [0, ...cuts.sort((a, b) => a - b), Number.POSITIVE_INFINITY]
    const inPieces = recordsOf(...ends.slice(1).map((end, index) => events.slice(ends[index], end)))
    const whole = recordsOf(events)
    expect(workOf(inPieces)).toEqual(workOf(whole))
    expect(workOf([...inPieces, ...whole])).toEqual(workOf(whole))
    expect(workOf([...whole, ...recordsOf(events.slice(0, ends[1]))])).toEqual(workOf(whole))
  })
  fc.assert(property, { seed: 14, numRuns: 200 })
})
