import { expect, test } from 'vitest'
import { warningOf } from '../../../src/model/errors.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { inertLine } from '../../../src/model/text.ts'
import { menuOf } from '../../../src/surfaces/desktop/menu.ts'
import { AWKWARD } from '../../support/awkward.js'
import { createSandbox } from '../../support/perch.js'

const session = (more) => ({ client: 'claude', id: '1', project: 'shop', state: 'waiting', detail: 'plan', ...more })

function menuFor({ sessions = [], warnings = [], added = [], tell = expect.fail }) {
  const engine = createSandbox().engine()
  return menuOf({ sessions: engine, env: () => engine.perch.env }, { sessions, warnings }, added, tell)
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
    '! shop (Claude Code), waiting: plan · a b',
  ])
  expect(labels).toEqual(expect.arrayContaining(['and 3 more', 'From a feature']))
})

test('a failed turn has the word and the mark that it has everywhere', async () => {
  const sessions = [session({ state: 'idle', detail: 'failed', unseen: true })]
  expect(await labelsFor({ sessions })).toContain('✗ shop (Claude Code), failed')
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
    const fields = Object.fromEntries(['id', 'title', 'project', 'label', 'asks'].map((name) => [name, text]))
    const warnings = [warningOf({ path: text, message: text })]
    const labels = (await labelsFor({ sessions: [session(fields)], warnings })).filter(Boolean)
    expect(labels).toContainEqual(expect.stringContaining('(Claude Code, '))
    expect(labels.map(inertLine)).toEqual(labels)
  },
)
