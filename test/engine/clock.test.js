// A wrong clock costs a record its time, and no more.
import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test, vi } from 'vitest'
import { reply } from '../support/claude.js'
import { agentIn } from '../support/claude-agent.js'
import { createSandbox } from '../support/perch.js'
import { ID, indexed, REWRITABLE, textsOf, turnAt } from '../support/rewritable.js'
import { addClaude, find, idsOf, jsonLines } from '../support/sessions.js'

const YEARS_AHEAD = Date.now() + 5 * 365 * 86_400_000
const TIMED = Object.entries(REWRITABLE).filter(([name]) => !name.includes('no times'))

test.each(TIMED)('in %s, a turn from the future is kept, and does not lead the list', async (_, format) => {
  for (const place of [0, 1]) {
    const sandbox = createSandbox()
    const turns = [turnAt(1), turnAt(2)].with(place, { ...turnAt(9), at: YEARS_AHEAD })
    format.write(sandbox, 0, turns)
    const later = addClaude(sandbox, { at: turnAt(60).at })
    for (const rebuild of [false, true]) {
      expect((await indexed(sandbox, format.client, { rebuild })).sort()).toEqual(textsOf(turns).sort())
      expect(idsOf(await find(sandbox))).toEqual([later.id, ID])
    }
  }
})

test('a turn from a clock that was never set does not make its session decades old', async () => {
  const sandbox = createSandbox()
  REWRITABLE['Claude Code lines'].write(sandbox, 0, [turnAt(1), { ...turnAt(2), at: 86_400_000 }])
  expect(await find(sandbox)).toMatchObject([{ startedAt: turnAt(1).at, updatedAt: turnAt(1).at + 500 }])
})

test('a session with no right time at all is as old as its file', async () => {
  const sandbox = createSandbox()
  const before = Date.now() - 1000
  addClaude(sandbox, { at: YEARS_AHEAD })
  const [{ updatedAt }] = await find(sandbox)
  expect(updatedAt).toBeGreaterThan(before)
  expect(updatedAt).toBeLessThanOrEqual(Date.now())
})

test('a session that was dismissed with a record from the future is done again after its next turn', () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  const isDone = () => sandbox.json('status').sessions[0].unseen
  const stray = { ...reply('Soon.', 'end_turn', { at: YEARS_AHEAD }), sessionId: agent.id, uuid: randomUUID() }
  sandbox.run('status')
  sandbox.append(`.claude/projects/-home-dev-code-shop/${agent.id}.jsonl`, jsonLines([stray]))
  agent.finish()
  expect(isDone()).toBe(true)
  sandbox.run('dismiss', '--all')
  expect(isDone()).toBe(false)
  agent.ask('ls')
  agent.approve()
  agent.finish()
  expect(isDone()).toBe(true)
})

test("what was stored while this machine's clock was ahead is corrected once the clock is", async () => {
  const sandbox = createSandbox()
  const format = REWRITABLE['Claude Code lines']
  const turns = [turnAt(1), { ...turnAt(2), at: YEARS_AHEAD }]
  const later = addClaude(sandbox, { at: turnAt(60).at })
  onTestFinished(() => vi.useRealTimers())
  vi.setSystemTime(YEARS_AHEAD + 1000)
  format.write(sandbox, 0, turns)
  expect(idsOf(await find(sandbox))).toEqual([ID, later.id])
  const { store } = sandbox.open()
  store.run('UPDATE sessions SET seen_at = ? WHERE id = ?', YEARS_AHEAD + 1000, ID)
  format.remove(sandbox, 0)
  vi.useRealTimers()
  expect(await find(sandbox)).toMatchObject([{ id: later.id }, { id: ID, updatedAt: turnAt(1).at + 500 }])
  expect(store.value('SELECT max(seen_at) FROM sessions')).toBeLessThan(Date.now())
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf(turns))
})

test.each(['before', 'after'])(
  "a session that is first read %s this machine's clock falls behind gets its times back",
  async (when) => {
    const sandbox = createSandbox()
    const at = Date.now() - 3_600_000
    const { id } = addClaude(sandbox, { at })
    if (when === 'before') await find(sandbox)
    onTestFinished(() => vi.useRealTimers())
    vi.setSystemTime(at - 30 * 86_400_000)
    await find(sandbox)
    vi.useRealTimers()
    expect(sandbox.json('show', id, '--full')).toMatchObject({
      startedAt: at,
      updatedAt: at,
      messages: [{ at }, { at }],
    })
  },
)
