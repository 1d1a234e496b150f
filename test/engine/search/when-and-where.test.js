// The filters that look past a session's last day and last branch.
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { filteredKeys } from '../../../src/engine/store/filter.ts'
import { sessionAt } from '../../../src/engine/store/sessions.ts'
import { AT, reply, typed } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { DAY, find, idOf, idsOf, jsonLines, transcriptOf } from '../../support/sessions.js'

/** Each turn is `[days ago, branch, reply]`. */
const turnsOf = (id, turns) =>
  jsonLines(
    turns.flatMap(([days, gitBranch = 'main', answer = 'Done.']) => {
      const more = { sessionId: id, gitBranch, at: AT - days * DAY }
      return [typed(`hello ${days}`, more), reply(answer, 'end_turn', more)]
    }),
  )
const LONG = 'filler '.repeat(10_000)
const TURNS = {
  moved: [
    [9, 'main'],
    [5, 'fix/"tax"'],
    [1, 'sign-in'],
  ],
  long: [[12, 'main', LONG], [10], [8], [6, 'main', LONG], [2]],
  short: [[7, 'sign-in-2', 'Not on "sign-in".']],
}
const ids = { moved: idOf(1), long: idOf(2), short: idOf(3) }
const sandbox = createSandbox({ cleanUp: afterAll })
for (const [name, id] of Object.entries(ids)) sandbox.write(transcriptOf(id), turnsOf(id, TURNS[name]))

test.each([
  [{ until: '13d' }, ''],
  [{ until: '8d' }, 'moved long'],
  [{ since: '130h', until: '110h' }, 'moved'],
  [{ since: '100h', until: '60h' }, ''],
  [{ since: '200h', until: '160h' }, 'long short'],
  [{ branch: 'sign-in' }, 'moved'],
  [{ branch: 'main' }, 'moved long'],
  [{ branch: 'fix/"tax"' }, 'moved'],
  [{ branch: 'sign' }, ''],
  [{ branch: '%' }, ''],
  [{ branch: 'main', since: '200h', until: '160h' }, 'long'],
])('%j keeps: %s', async (options, names) => {
  const expected = names.split(' ').flatMap((name) => ids[name] ?? [])
  expect(idsOf(await find(sandbox, '', options))).toEqual(expected)
  expect(idsOf(await find(sandbox, 'hello', { ...options, sort: 'time' }))).toEqual(expected)
})

test('any period keeps just the sessions that have a turn in it', async () => {
  const perch = sandbox.open()
  await updateIndex(perch)
  fc.assert(
    fc.property(fc.nat(28), fc.integer({ min: 1, max: 12 }), (start, length) => {
      const since = AT - (start * DAY) / 2
      const until = since + (length * DAY) / 2
      const isWithin = ([days]) => AT - days * DAY >= since && AT - days * DAY < until
      const found = filteredKeys(perch.store, { since, until }).map((key) => sessionAt(perch.store, key).id)
      expect(found).toEqual(Object.keys(ids).flatMap((name) => (TURNS[name].some(isWithin) ? ids[name] : [])))
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('a row says why it is there, when its last day and branch do not', () => {
  const { stdout } = sandbox.runWith({ env: { TZ: 'UTC' } }, 'find', '--branch', 'fix/"tax"', '--until', '2026-04-04')
  expect(stdout).toMatch(/2026-04-12 .* sign-in .*\n {4}began: 2026-04-04\n {4}also on: fix\/"tax"\n/s)
})

test('an earlier branch outlasts an append, and a transcript that loses its beginning', async () => {
  const own = createSandbox()
  const [id, path] = [ids.moved, transcriptOf(ids.moved)]
  const foundOn = async (branch) => idsOf(await find(own, '', { branch }))
  own.write(path, turnsOf(id, [[3, 'first']]))
  expect(await foundOn('second')).toEqual([])
  own.append(path, turnsOf(id, [[2, 'second']]))
  expect(await foundOn('first')).toEqual([id])
  own.write(path, turnsOf(id, [[1, 'third']]))
  for (const branch of ['first', 'second', 'third']) expect(await foundOn(branch)).toEqual([id])
})

test('an open session is also on the branch that its checkout has now', () => {
  const own = createSandbox()
  const { id, pid } = agentIn(own, 'shop')
  const cwd = `${own.home}/shop`
  own.write('shop/.git/HEAD', 'ref: refs/heads/unrecorded\n')
  own.write(transcriptOf(id), jsonLines([typed('hello', { sessionId: id, cwd, at: Date.now() })]))
  own.write(
    `.claude/sessions/${pid}.json`,
    JSON.stringify({ pid, sessionId: id, cwd, startedAt: Date.now(), status: 'busy' }),
  )
  expect(own.json('find', '--branch', 'unrecorded')).toMatchObject([{ id, branch: 'main' }])
  expect(own.run('shell', 'bash', '--branches').stdout).toBe('main\nunrecorded\n')
})
