import { expect, test } from 'vitest'
import { listingOf } from '../../../src/surfaces/tui/sessions.ts'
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
