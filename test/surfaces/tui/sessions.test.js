import { expect, test } from 'vitest'
import { shownOutcome } from '../../../src/model/recap.ts'
import { listingOf, previewOf } from '../../../src/surfaces/tui/sessions.ts'
import { openSession } from '../../support/open-sessions.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, idsOf } from '../../support/sessions.js'

test("an open session's number finds it first and once, in any order, and then the text", async () => {
  const sandbox = createSandbox()
  const other = addClaude(sandbox, { prompt: 'fix bug 13' })
  const { id } = addCodex(sandbox, { prompt: 'a long story that only at its end comes to 13' })
  const engine = sandbox.engine()
  await engine.search({ limit: 0 })
  const open = [openSession({ client: 'codex', id, number: 13 }), openSession({ number: 7 })]
  const list = (query, more) => listingOf(engine, open, { query, sort: 'score', limit: 9, ...more })
  for (const sort of ['score', 'time', 'client']) {
    const { rows, total } = await list('13', { sort })
    expect([idsOf(rows), total]).toEqual([[id, other.id], 2])
  }
  for (const query of ['7', ' [7] ']) {
    expect((await list(query)).rows[0].live).toBe(open[1])
  }
  expect(idsOf((await list('13', { client: 'claude' })).rows)).toEqual([other.id])
})

test('typed filters apply to the open sessions on top too', async () => {
  const sandbox = createSandbox()
  const [kept, other] = ['sign-in', 'main'].map((branch) => addClaude(sandbox, { branch }))
  const engine = sandbox.engine()
  await engine.search({ limit: 0 })
  const open = [kept, other].map(({ id }, at) => openSession({ client: 'claude', id, number: at + 1 }))
  const list = (query) => listingOf(engine, open, { query, sort: 'score', limit: 9, filter: { branch: 'sign-in' } })
  expect(await list('')).toMatchObject({ rows: [{ id: kept.id, live: open[0] }], total: 1 })
  expect(idsOf((await list('2')).rows)).not.toContain(other.id)
})

test('a typed branch is also the one that an open session is on now', async () => {
  const sandbox = createSandbox()
  const [{ id }] = [addClaude(sandbox, { branch: 'main' }), addClaude(sandbox, { branch: 'main' })]
  const engine = sandbox.engine()
  await engine.search({ limit: 0 })
  const open = [openSession({ client: 'claude', id, currentBranch: 'tax' })]
  const list = (query, branch) => listingOf(engine, open, { query, sort: 'score', limit: 9, filter: { branch } })
  for (const query of ['', 'hello']) expect(idsOf((await list(query, 'tax')).rows)).toEqual([id])
  expect((await list('', 'mai')).whyNone).toContain('Did you mean main?')
})

test('a typed client or project filters in any order, in place of what a key chose', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { cwd: '/srv/shop' })
  addClaude(sandbox, { cwd: '/srv/blog' })
  addCodex(sandbox, { cwd: '/srv/shop' })
  const engine = sandbox.engine()
  await engine.search({ limit: 0 })
  const filter = { client: 'claude', project: { name: 'shop' } }
  for (const scope of [{ sort: 'client' }, { sort: 'score', client: 'codex', isHere: true, here: '/srv/blog' }]) {
    expect(idsOf((await listingOf(engine, [], { query: 'hello', limit: 9, filter, ...scope })).rows)).toEqual([id])
  }
})

test("a reply's Markdown is not in the preview's recap, nor in find's", async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: '## Done\n\nSee **[the PR](https://example.com/1)** for *.ts and *.js' })
  const line = 'Done See the PR for *.ts and *.js'
  expect(sandbox.run('find').stdout).toContain(`replied: ${line}\n`)
  expect(shownOutcome((await previewOf(sandbox.engine(), { client: 'claude', id })).recap)).toBe(line)
  expect(sandbox.json('find')[0].recap.outcome).toContain('**[the PR]')
})
