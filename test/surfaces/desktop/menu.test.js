import { expect, test } from 'vitest'
import { warningOf } from '../../../src/model/errors.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { inertLine } from '../../../src/model/text.ts'
import { menuOf } from '../../../src/surfaces/desktop/menu.ts'
import { steadySessions } from '../../../src/surfaces/desktop/session-labels.ts'
import { AWKWARD } from '../../support/awkward.js'
import { createSandbox } from '../../support/perch.js'

const session = (more) => ({
  client: 'claude',
  id: '1',
  number: 3,
  project: 'shop',
  state: 'waiting',
  detail: 'plan',
  ...more,
})

function menuFor({ sessions = [], warnings = [], added = [], tell = expect.fail, act }) {
  const engine = createSandbox().engine()
  return menuOf(
    { sessions: act ? { act } : engine, env: () => engine.perch.env, now: () => 0 },
    { sessions, warnings },
    added,
    tell,
  )
}

const labelsFor = async (given) => (await menuFor(given)).map(({ label }) => label)

test('the menu counts every session by client, and lists as many as fit', async () => {
  const many = Array.from({ length: LIMITS.menuSessions + 2 }, (_, id) => session({ id: `${id}`, title: 'a\nb' }))
  const sessions = [...many, session({ client: 'codex', state: 'working' })]
  const labels = await labelsFor({ sessions, added: [{ label: 'From a feature' }] })
  expect(labels.slice(0, 4)).toEqual([
    `Claude Code: 0 working, ${many.length} waiting, 0 done`,
    'Codex: 1 working, 0 waiting, 0 done',
    undefined,
    '[3] ! shop · Claude Code, waiting: plan · a b',
  ])
  expect(labels).toEqual(expect.arrayContaining(['and 3 more', 'From a feature']))
})

test('a failed turn has the word and the mark that it has everywhere, its own count and its reason', async () => {
  const failure = { kind: 'overloaded', message: 'API Error: 529', resetsAt: null }
  const sessions = [session({ state: 'idle', detail: 'failed', unseen: true, failure })]
  expect((await labelsFor({ sessions })).slice(0, 3)).toEqual([
    'Claude Code: 0 working, 0 waiting, 1 failed, 0 done',
    undefined,
    '[3] ✗ shop · Claude Code, failed: overloaded · API Error: 529',
  ])
})

test('warnings come first, each with its file and its cause, and past a few they are counted', async () => {
  const path = (index) => `/${'deep/'.repeat(40)}$&${index}.jsonl`
  const warnings = Array.from({ length: 50 }, (_, index) => warningOf({ path: path(index), message: 'no\naccess' }))
  const labels = await labelsFor({ warnings })
  expect(labels[0]).toBe('⚠ could not read $&0.jsonl: no access')
  expect(labels[labels.indexOf(undefined) - 1]).toMatch(/and 4\d more: see `perch doctor`/)
})

test('a click on a session that has closed since says so', async () => {
  const told = []
  const menu = await menuFor({ sessions: [session()], tell: (text) => told.push(text) })
  await menu.find(({ id }) => id?.startsWith('jump:')).onClick()
  expect(told).toEqual(['This session is not open.'])
})

test.each(Object.entries(AWKWARD))(
  'with %s in a session and a warning, every label is an inert line',
  async (_, text) => {
    const fields = Object.fromEntries(
      ['id', 'title', 'project', 'label', 'asks', 'currentBranch'].map((name) => [name, text]),
    )
    const warnings = [warningOf({ path: text, message: text })]
    const labels = (await labelsFor({ sessions: [session(fields)], warnings })).filter(Boolean)
    expect(labels).toContainEqual(expect.stringContaining(' · Claude Code, '))
    expect(labels.map(inertLine)).toEqual(labels)
  },
)

test('a line has its branch, however long the project is, and what the agent has finished', async () => {
  const done = { state: 'idle', detail: 'completed', unseen: true, title: 'Fix it', doing: 'All tests pass.' }
  const labels = await labelsFor({
    sessions: [session({ ...done, project: 'p'.repeat(99), currentBranch: 'sign-in' })],
  })
  expect(labels[2]).toMatch(/^\[3\] ✓ p+… \(sign-in\) · Claude Code, done · All tests pass\.$/)
})

test('those that need the user can be snoozed, and the snoozed can be woken', async () => {
  const acts = []
  const act = async (name, { session, minutes }) => ({ ok: acts.push([name, session.id, minutes]) > 0 })
  const sessions = [session(), session({ id: '2', state: 'working' }), session({ id: '3', snoozedUntil: 60_000 })]
  const submenus = (await menuFor({ sessions, act })).filter(({ items }) => items)
  expect(submenus).toMatchObject([
    { label: 'Snooze for 30 minutes', items: [{ label: '[3] ! shop · Claude Code' }] },
    { label: 'Wake', items: [{ label: '[3] z shop · Claude Code' }] },
  ])
  expect(await labelsFor({ sessions })).toContainEqual(expect.stringContaining('waiting: plan, snoozed until '))
  for (const { items } of submenus) await items[0].onClick()
  expect(acts).toEqual([
    ['snooze', '1', 30],
    ['snooze', '3', 0],
  ])
})

test('what a session is doing is renewed after 20 seconds, or when the menu changes anyway', () => {
  const steady = steadySessions()
  const shown = (doing, now, ...others) => steady([session({ state: 'working', doing }), ...others], now)[0].doing
  expect([shown('a', 0), shown('b', 19_000), shown('c', 20_000), shown('d', 21_000, session())]).toEqual([...'aacd'])
})
