import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { leadingChecks } from '../../../src/features/review/review.ts'
import { applyEvent, newFragment } from '../../../src/model/fragment.ts'
import { concernsWhenDone } from '../../../src/model/work/concerns.ts'
import { looping } from '../../../src/model/work/loops.ts'
import { mergedRecords } from '../../../src/model/work/records.ts'
import { checksOf, editsIn } from '../../../src/model/work/resolve.ts'

const CWD = '/home/dev/shop'
const HOUR = 3_600_000

const ended = (command, ending) => (id) => [
  { type: 'commandRun', id, command },
  ...(ending ? [{ type: 'commandEnded', id, ...ending }] : []),
]
const passes = (command) => ended(command, { result: 'ok', exitCode: 0, output: 'text' })
const fails = (command, output = 'Error: no') => ended(command, { result: 'failed', exitCode: 1, output })
const edit =
  (path = 'src/a.js') =>
  (id) => [{ type: 'fileWritten', id, path }]
const prompt =
  (afterMs = 0) =>
  () => [
    { type: 'turnEnded', outcome: 'completed' },
    { type: 'prompt', text: 'Go', afterMs },
  ]
const times = (count, ...steps) => Array.from({ length: count }, () => steps).flat()

/** Each event is a read of its own, as for a live session. */
function played(steps) {
  let [summary, at] = [undefined, Date.parse('2026-04-13T10:00:00Z')]
  const records = []
  const events = [prompt(), ...steps].flatMap((step, index) => step(`call-${index}`))
  for (const event of [{ type: 'context', cwd: CWD }, ...events]) {
    const pending = newFragment(summary)
    at += 1000 + (event.afterMs ?? 0)
    applyEvent(pending, { ...event, at })
    records.push(...pending.work.records)
    summary = JSON.parse(JSON.stringify(pending.summary))
  }
  const [states, merged] = [summary.work ? [summary.work] : [], mergedRecords(records)]
  return {
    done: concernsWhenDone(states, summary.activity.beganAt),
    loop: looping(states, summary.activity.beganAt),
    checks: checksOf(merged, editsIn(merged, CWD), CWD),
  }
}

describe('when the turn is over', () => {
  const [FAILED, EDITED] = ['checkFailed', 'editedSinceCheck']
  const [STASH, POP] = [passes('git stash'), passes('git stash pop')]
  const END = () => [{ type: 'turnEnded', outcome: 'completed' }]
  test.each([
    ['a session with no check', [edit()], []],
    ['a failure that was mended', [fails('npm test'), edit(), passes('jest a')], []],
    ['a failure that another kind of check follows', [fails('npm test'), passes('npm run lint')], [FAILED]],
    ['a failure that was edited at, before another check', [fails('eslint .'), edit(), passes('npm test')], []],
    ['a failure that was edited at, with no check', [fails('npm test'), edit()], [FAILED, EDITED]],
    ['a failure that a formatter follows', [fails('prettier --check .'), passes('prettier --write .')], []],
    ['a failure that a task of several checks follows', [fails('npm test'), passes('make check')], []],
    ['a failure that a run with no verdict follows', [fails('npm test'), passes('npm test | wc -l')], []],
    ['a failure that a run with no end follows', [fails('npm test'), ended('npm test')], []],
    ['a failure whose repeat was refused', [fails('npm test'), ended('npm test', { result: 'refused' })], [FAILED]],
    ['a failure in another project', [fails('cd ../library && npm test')], []],
    ['a failure that a pass in another folder follows', [fails('(cd web && npm test)'), passes('npm test')], [FAILED]],
    ['the same, with a task of several checks', [fails('cd web; npm test'), passes('cd api; make check')], [FAILED]],
    ['the same, by workspaces', [fails('pnpm --filter web test'), passes('pnpm --filter api test')], [FAILED]],
    ['the same, by folder flags', [fails('make -C web test'), passes('npm --prefix api test')], [FAILED]],
    ['the same, in two modules', [fails('cd a; go test ./...'), passes('cd b; go test ./...')], [FAILED]],
    ['one folder in two spellings', [fails('cd apps/web && npm test'), passes('npm test -w @shop/web')], []],
    ['a pass of every workspace', [fails('pnpm -F web test'), fails('cd api; jest'), passes('pnpm -r test')], []],
    [
      'a pass whose output shows it',
      [fails('cd web; jest'), ended('npm test', { result: 'ok', output: ' Tasks:    3 successful, 3 total' })],
      [],
    ],
    ['a pass that names the folder', [fails('cd web && vitest run'), passes('vitest run web/src')], []],
    ['a pass in an unknown folder', [fails('cd web && npm test'), passes('cd "$WEB" && npm test')], []],
    ['a run that could not start', [fails('npm test'), fails('npm test', 'Could not read package.json')], [FAILED]],
    ['a failure under a stash', [edit(), passes('npm test'), STASH, fails('npm test'), POP], []],
    ['the same, popped in its command', [passes('npm test'), STASH, fails('npm test; git stash pop')], []],
    ['a failure before a pass under a stash', [fails('npm test'), STASH, passes('npm test'), POP], [FAILED]],
    ['a failure after a stash that stays', [passes('npm test'), STASH, fails('npm test')], [FAILED]],
    ['a failure with the pop', [STASH, passes('npm test'), fails('git stash pop; npm test')], [FAILED]],
    ...['git checkout -- src/a.js', 'git restore .', 'git checkout HEAD src/a.js', 'git reset --hard'].map((undo) => [
      `a failure before ${undo}`,
      [passes('npm test'), edit(), fails('npm test'), passes(undo)],
      [],
    ]),
    ...['git restore --staged a.js', 'git checkout -- yarn.lock README.md', 'git checkout -b fix'].map((other) => [
      `a failure before ${other}`,
      [edit(), fails('npm test'), passes(other)],
      [FAILED],
    ]),
    ['a loop that it gave up', [...times(6, fails('node migrate.js')), passes('git status'), END], ['looping']],
    ['a loop that it found a way round', [...times(3, fails('npm ci')), passes('npm install'), END], []],
    ['a loop of the turn before', [...times(3, fails('npm ci')), prompt(), END], []],
    ['a loop of a check', [...times(3, fails('npm test')), END], [FAILED]],
    ['a failure that the user asks about', [fails('npm test'), prompt()], [FAILED]],
    ['a failure of hours before the turn', [fails('npm test'), prompt(2 * HOUR)], []],
    ['a failure that a later turn edited at', [fails('npm test'), prompt(), edit()], [EDITED]],
    ['an edit of the docs', [passes('npm test'), edit('README.md'), edit('/tmp/a.js')], []],
    ['an edit by a shell', [passes('npm test'), passes('cat > a.js <<EOF\na\nEOF')], [EDITED]],
    ['an edit in the command of the check', [passes('cat > a.js <<EOF\na\nEOF\nnpm test')], []],
  ])('%s', (_, steps, kinds) => expect(played(steps).done.map(({ kind }) => kind)).toEqual(kinds))

  test('each has its evidence', () => {
    expect(played([fails('cd web && npm test'), edit()]).done).toEqual([
      {
        kind: FAILED,
        says: 'its tests failed: npm test (in web), exit 1, before its last edit',
        brief: 'its tests failed',
      },
      {
        kind: EDITED,
        says: 'it edited src/a.js after its last check: npm test (in web), which failed',
        brief: 'it edited after its last check',
      },
    ])
  })

  test('the list has no run under a stash, and no verdict on code that was restored', () => {
    const verdicts = (...steps) => played(steps).checks.map(({ passed }) => passed)
    expect(verdicts(passes('npm test'), STASH, fails('npm test'), POP)).toEqual([true])
    expect(verdicts(fails('tsc'), edit(), fails('npm test'), passes('git restore .'))).toEqual([false, null])
  })

  test('failures in several folders are one concern, and all lead the review', () => {
    const { done, checks } = played([fails('cd web; jest'), fails('cd api; jest'), passes('jest')])
    expect(done).toMatchObject([{ says: 'its tests failed: jest (in web), exit 1; jest (in api), exit 1' }])
    expect([leadingChecks(checks, done).size, leadingChecks(checks, []).size]).toEqual([3, 1])
  })

  test('an edit that was called together with a check, and ran first, is not after it', () => {
    const together = (id) => passes('npm test')(id).toSpliced(1, 0, ...edit()('edit'))
    expect(played([together])).toMatchObject({ done: [], checks: [{ editedSince: false }] })
  })

  test('the concerns agree with the list of checks', () => {
    const commands = ['npm test', 'tsc && jest', 'eslint . | tail', 'ls', 'cat > a.js <<EOF\na\nEOF\ntsc']
    commands.push('git stash', 'git stash pop', 'git restore .')
    const results = ['ok', 'failed', 'refused', 'unfinished', undefined]
    const withNoId = (command) => () => [{ type: 'commandRun', command }]
    const step = fc.constantFrom(
      ...commands.flatMap((command) =>
        results.map((result) => ended(command, result && { result, output: '# fail 1' })),
      ),
      ...commands.map(withNoId),
      ...times(4, edit(), edit('a.md'), prompt()),
    )
    const holds = (steps) => {
      const { done, checks } = played(steps)
      expect(done.some(({ kind }) => kind === EDITED)).toBe(checks.at(-1)?.editedSince ?? false)
      const last = [...new Map(checks.map((check) => [check.kind, check])).values()]
      for (const { says } of done.filter(({ kind }) => kind === FAILED)) {
        expect(last.some(({ name, passed }) => passed === false && says.includes(name))).toBe(true)
      }
    }
    fc.assert(fc.property(fc.array(step, { maxLength: 8 }), holds), { seed: 1, numRuns: 400 })
  })
})

describe('a loop', () => {
  const changing = Array.from({ length: 9 }, (_, left) => [fails('npm test', `${9 - left} failed`), edit()]).flat()
  const timed = [1, 2, 3].map((run) => fails('npm test', `10:00:0${run} no (${run}.5 ms)\nduration_ms: ${run}.2`))
  const piped = ended('npm test | tail', { result: 'ok', output: '# fail 1' })
  test.each([
    ['two failures', times(2, fails('npm ci')), false],
    ['three in a row', times(3, fails('npm ci')), true],
    ['three that differ only in their times', timed, true],
    ['three behind a pipe', times(3, piped), true],
    ['a few attempts at a fix', times(5, edit(), fails('npm test')), false],
    ['many attempts that change nothing', times(6, edit(), passes('ls'), fails('npm test')), true],
    ['two commands in turn', times(6, fails('npm ci'), fails('npm i')), true],
    ['many attempts that make progress', changing, false],
    ['polling', times(10, fails('sleep 5; curl localhost:3000')), false],
    ['polling with no end', times(20, fails('gh pr checks')), true],
    ['one that ended in success', [...times(4, fails('npm ci')), passes('npm ci')], false],
    ['one that the agent has left', [...times(4, fails('npm ci')), ...times(6, passes('ls'))], false],
    ['one of an earlier turn', [...times(4, fails('npm ci')), prompt(), fails('npm ci')], false],
  ])('%s', (_, steps, isLoop) => expect(played(steps).loop !== undefined).toBe(isLoop))

  test('has its evidence', () => {
    const { says } = played(times(4, fails('npm ci'))).loop
    expect(says).toBe('it repeats a failing command, 4 times with the same output: npm ci, exit 1')
  })
})
