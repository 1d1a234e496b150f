// What depends on the clock, on a clock of the test's own.
import { utimesSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Journal } from '../../../src/features/board/journal.ts'
import { observedFrom, observedJson } from '../../../src/features/board/model/observed.ts'
import { planNodes, tickOf } from '../../../src/features/board/model/view.ts'
import { storeBoard } from '../../../src/features/board/tables.ts'
import { Ignored } from '../../../src/features/board/watch/ignored.ts'
import { createRepository, PLAN } from '../../support/board.js'

const MINUTE = 60_000

function journalOf(plan = PLAN, repository = createRepository({})) {
  const { sandbox, root, write } = repository
  let now = Date.now()
  const perch = { ...sandbox.open(), now: () => now }
  const save = (text) => utimesSync(write('PLAN.md', text), new Date(now), new Date(now))
  const open = () => new Journal(perch, root, new Ignored(root))
  save(plan)
  let journal = open()
  const step = (work) => (input) => {
    now += 1000
    work(input)
    journal.tidy()
  }
  return {
    journal: () => journal,
    wait: (ms) => step(() => (now += ms - 1000))(),
    edit: step((files) => journal.noteFiles([files].flat())),
    post: step((payload) => journal.notePosted({ cwd: root, ...payload })),
    save: step((text) => [save(text), journal.readPlan()]),
    restart: step((savedMeanwhile) => {
      storeBoard(perch.store, root, observedJson(journal.observed))
      if (savedMeanwhile) save(savedMeanwhile)
      journal = open()
    }),
    tick: () => tickOf(journal.observed, journal.declared, true, now),
  }
}

const marked = (mark) => PLAN.replace('[ ]', `[${mark}]`)

// A mark saves the plan with it, `e` edits the task's component, `o` another, and `/` restarts, with the mark after it saved meanwhile.
test.each([
  ['_ ~ e x', 'seen'],
  ['_ e x', 'seen'],
  ['_ ~ x e', 'seen'],
  ['_ ~ o x', 'none'],
  ['_ x', 'none'],
  ['_ e ~ x', 'none'],
  ['_ ~ e x ~ x', 'none'],
  ['_ ~ e ! ~ x', 'seen'],
  ['_ / ~ x /', 'none'],
  ['_ ~ e / x', 'seen'],
  ['_ ~ / x', 'unknown'],
  ['_ /x', 'unknown'],
  ['_ /~ x', 'unknown'],
  ['~ x', 'unknown'],
  ['x', 'unknown'],
  ['x e', 'unknown'],
])('a task that went "%s" has evidence %s', (story, expected) => {
  const [first, ...steps] = story.split(' ')
  const board = journalOf(marked(first.replace('_', ' ')))
  for (const each of steps) {
    if (each === 'e' || each === 'o') board.edit(each === 'e' ? 'src/orders/a.ts' : 'src/pay/a.ts')
    else if (each.startsWith('/')) board.restart(each[1] && marked(each[1]))
    else board.save(marked(each))
  }
  expect(board.tick().taskEvidence.basket).toBe(expected)
})

test('a task is not accused when its component claims no files', () => {
  const board = journalOf('## Decide {#constructor}\n- [ ] Ask {#ask}')
  board.save('## Decide {#constructor}\n- [x] Ask {#ask}')
  const [component, task] = planNodes(board.journal().declared, board.tick(), [])
  expect([component.touchedAt, task.evidence]).toEqual([null, 'unknown'])
})

test('an overlay lasts a minute, and an off-plan write a day', () => {
  const board = journalOf()
  board.edit(['src/pay/a.ts', 'stray.md'])
  board.wait(MINUTE - 1)
  expect(board.tick().overlays.pay).toBe('revising')
  board.wait(1)
  expect(board.tick()).toMatchObject({ overlays: { pay: null }, offPlan: [{ file: 'stray.md' }] })
  expect(board.tick().hotFiles).toEqual({})
  board.wait(24 * 60 * MINUTE)
  expect(board.tick().offPlan).toEqual([])
})

test('a write that the watcher and a hook both report counts once', () => {
  const board = journalOf()
  for (let round = 0; round < 2; round++) {
    board.edit('src/pay/a.ts')
    board.post({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'src/pay/a.ts' } })
  }
  expect(board.tick().compRecent.pay).toMatchObject([{ n: 2 }])
})

test('a flood of writes does not erase the other components', () => {
  const board = journalOf()
  board.edit('src/pay/a.ts')
  board.edit(Array.from({ length: 5000 }, (_, index) => `src/ship/${index}.ts`))
  expect(board.journal().observed.writes.size).toBe(2001)
  expect(Object.keys(board.tick().touched)).toEqual(['pay', 'ship'])
})

test('a posted run that falls silent ends after 15 minutes, and is a past cycle after two hours', () => {
  const board = journalOf()
  board.post({ hook_event_name: 'PostToolUse', tool_name: 'Bash' })
  board.wait(15 * MINUTE + 1)
  expect(board.tick().runs).toMatchObject([{ ended: true, status: 'unknown', state: 'ended' }])
  board.wait(105 * MINUTE)
  expect(board.tick().runs).toEqual([])
  expect(board.journal().observed.cycles).toMatchObject([{ sessions: [{ agent: 'claude', tools: 1 }] }])
})

test('any payloads give runs that agree with themselves, and that a restart keeps', () => {
  const events = [
    'SessionStart',
    'PreToolUse',
    'PostToolUse',
    'PermissionRequest',
    'SubagentStop',
    'Stop',
    'SessionEnd',
  ]
  const either = (...values) => fc.oneof(fc.constantFrom(...values), fc.jsonValue({ maxDepth: 2 }))
  const payload = fc.record({
    session_id: either('a', 'b', '__proto__'),
    hook_event_name: fc.constantFrom(...events),
    tool_name: either('Edit', 'Task', 'TodoWrite', 'TaskUpdate'),
    tool_input: fc.record({ file_path: either('src/pay/a.ts', '../a'), todos: either([{}]), taskId: either('1') }),
  })
  const repository = createRepository({})
  const holds = fc.property(fc.array(payload, { maxLength: 30 }), (payloads) => {
    const board = journalOf(PLAN, repository)
    for (const each of payloads) board.post(each)
    const { runs, collisions, recentActivity } = board.tick()
    for (const run of runs)
      expect([run.ended, run.ended && run.currentTool]).toEqual([run.status !== 'active', run.ended && null])
    for (const { sessions } of collisions) expect(new Set(sessions).size).toBeGreaterThan(1)
    for (const { file } of recentActivity) expect(file).not.toMatch(/^(\.\.)?\//)
    expect(observedFrom(observedJson(board.journal().observed))).toEqual(board.journal().observed)
  })
  fc.assert(holds, { seed: 3, numRuns: 60 })
})
