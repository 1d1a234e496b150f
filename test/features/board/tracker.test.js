// What depends on the clock, on a clock of the test's own.
import { utimesSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { SessionChanges } from '../../../src/features/board/sessions.ts'
import { parseState, stateJson } from '../../../src/features/board/state/state.ts'
import { planNodes, tickOf } from '../../../src/features/board/state/view.ts'
import { Tracker } from '../../../src/features/board/tracker.ts'
import { Ignored } from '../../../src/features/board/watch/ignored.ts'
import { createRepository, PLAN } from '../../support/board.js'

const MINUTE = 60_000

function trackerOf(plan = PLAN, repository = createRepository({})) {
  const { sandbox, root, write } = repository
  let now = Date.now()
  const perch = { ...sandbox.open(), now: () => now }
  const engine = new Engine(perch)
  const save = (text) => utimesSync(write('PLAN.md', text), new Date(now), new Date(now))
  const open = () => new Tracker(perch.store, perch.now, root, new Ignored(root))
  save(plan)
  let tracker = open()
  const step = (work) => (input) => {
    now += 1000
    work(input)
    tracker.tidy()
  }
  /** Reads the open sessions and those of the runs, as the daemon does after a reset. */
  async function sync() {
    const changes = new SessionChanges(engine)
    changes.add({ ...(await engine.status()), changed: [...tracker.state.runs.values()] })
    const { listed, unlisted } = await changes.read()
    for (const { name, isGone } of unlisted) tracker.unsetSession(name, isGone)
    for (const each of listed) tracker.setSession(each)
    tracker.tidy()
  }
  return {
    tracker: () => tracker,
    root,
    sync,
    wait: (ms) => step(() => (now += ms - 1000))(),
    edit: step((files) => tracker.addFiles([files].flat())),
    /** A post is timed by its spool file, so it sets the clock to the real time. */
    async post(payload) {
      now = Date.now()
      await engine.act('hook', { payload: { cwd: root, ...payload } })
      now = Date.now()
      await sync()
    },
    save: step((text) => [save(text), tracker.readPlan()]),
    restart: step((savedMeanwhile) => {
      tracker.save()
      if (savedMeanwhile) save(savedMeanwhile)
      tracker = open()
    }),
    tick: () => tickOf(tracker.state, tracker.runs, tracker.plan, true, now),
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
  const board = trackerOf(marked(first.replace('_', ' ')))
  for (const each of steps) {
    if (each === 'e' || each === 'o') board.edit(each === 'e' ? 'src/orders/a.ts' : 'src/pay/a.ts')
    else if (each.startsWith('/')) board.restart(each[1] && marked(each[1]))
    else board.save(marked(each))
  }
  expect(board.tick().taskEvidence.basket).toBe(expected)
})

test('a task is not said to lack edits when its component claims no files', () => {
  const board = trackerOf('## Decide {#constructor}\n- [ ] Ask {#ask}')
  board.save('## Decide {#constructor}\n- [x] Ask {#ask}')
  const [component, task] = planNodes(board.tracker().plan, board.tick(), [])
  expect([component.touchedAt, task.evidence]).toEqual([null, 'unknown'])
})

test('an overlay lasts a minute, and an off-plan write a day', () => {
  const board = trackerOf()
  board.edit(['src/pay/a.ts', 'stray.md'])
  board.wait(MINUTE - 1)
  expect(board.tick().overlays.pay).toBe('revising')
  board.wait(1)
  expect(board.tick()).toMatchObject({ overlays: { pay: null }, offPlan: [{ file: 'stray.md' }] })
  expect(board.tick().hotFiles).toEqual({})
  board.wait(24 * 60 * MINUTE)
  expect(board.tick().offPlan).toEqual([])
})

test.each([
  ['x', 'revising'],
  ['!', 'retrying'],
])('an edit rings a component only if it comes after the mark [%s]', (mark, overlay) => {
  const board = trackerOf()
  board.edit('src/orders/a.ts')
  board.save(marked(mark))
  board.restart()
  expect(board.tick().overlays.orders).toBe(null)
  board.edit('src/orders/a.ts')
  expect(board.tick().overlays.orders).toBe(overlay)
})

test('an edit is finishing if it was made before the tick and told of after, or in one call with it', () => {
  const board = trackerOf()
  board.save(marked('x'))
  const { savedAt } = board.tracker().plan
  board.wait(2000)
  const session = { client: 'codex', id: 'one', cwd: board.root, state: 'working', updatedAt: savedAt, concerns: [] }
  function tell(at, ...paths) {
    const writes = paths.map((path) => ({ path, at }))
    const progress = { lastEventAt: at, openTools: [], recentTools: [], todos: [], subagents: [], roles: [], writes }
    board.tracker().setSession({ session, progress })
    return board.tick().overlays.orders
  }
  board.tracker().addFiles(['src/orders/a.ts'], new Map([['src/orders/a.ts', savedAt - 5]]))
  expect(tell(savedAt + 100, 'src/orders/a.ts')).toBe(null)
  expect(tell(savedAt + 200, 'PLAN.md', 'src/orders/b.ts')).toBe(null)
  expect(tell(savedAt + 300, 'src/orders/c.ts')).toBe('revising')
})

test('a write that the watcher and a hook both report counts once', async () => {
  const board = trackerOf()
  for (let round = 0; round < 2; round++) {
    await board.post({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'src/pay/a.ts' } })
    board.tracker().addFiles(['src/pay/a.ts'])
  }
  expect(board.tick().compRecent.pay).toMatchObject([{ n: 2 }])
})

test('a flood of writes does not erase the other components', () => {
  const board = trackerOf()
  board.edit('src/pay/a.ts')
  board.edit(Array.from({ length: 5000 }, (_, index) => `src/ship/${index}.ts`))
  expect(board.tracker().state.writes.size).toBe(2001)
  expect(Object.keys(board.tick().touched)).toEqual(['pay', 'ship'])
})

test('a posted run that falls silent ends after 15 minutes, and is a past cycle after two hours', async () => {
  const board = trackerOf()
  await board.post({ hook_event_name: 'PostToolUse', tool_name: 'Bash' })
  board.wait(15 * MINUTE + 1000)
  await board.sync()
  expect(board.tick().runs).toMatchObject([{ ended: true, status: 'unknown', state: 'ended' }])
  board.wait(105 * MINUTE)
  expect(board.tick().runs).toEqual([])
  expect(board.tracker().state.cycles).toMatchObject([{ sessions: [{ agent: 'claude', tools: 1 }] }])
})

test('a run that retires while perch is stopped is a cycle, with every call counted once', async () => {
  const board = trackerOf()
  for (let call = 0; call < 10; call++) {
    await board.post({ hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'src/pay/a.ts' } })
  }
  board.wait(121 * MINUTE)
  board.restart()
  await board.sync()
  await board.sync()
  expect(board.tick().runs).toEqual([])
  expect(board.tracker().state.cycles).toMatchObject([{ sessions: [{ componentId: 'pay', tools: 10 }] }])
})

test("nothing of a session's text or state is stored with its run", async () => {
  const board = trackerOf()
  await board.post({ hook_event_name: 'UserPromptSubmit', prompt: 'walrus' })
  await board.post({
    hook_event_name: 'PostToolUse',
    tool_name: 'TodoWrite',
    tool_input: { todos: [{ content: 'otter' }] },
  })
  expect(board.tick().runs).toMatchObject([{ title: 'walrus', state: 'working', todos: [{ content: 'otter' }] }])
  expect(stateJson(board.tracker().state)).not.toMatch(/walrus|otter|working|TodoWrite/)
})

test('any payloads give runs that agree with themselves, and that a restart keeps', async () => {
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
  const board = trackerOf()
  const holds = fc.asyncProperty(payload, async (each) => {
    await board.post(each)
    const { runs, collisions, recentActivity } = board.tick()
    for (const run of runs)
      expect([run.ended, run.ended && run.currentTool]).toEqual([run.status !== 'active', run.ended && null])
    for (const { sessions } of collisions) expect(new Set(sessions).size).toBeGreaterThan(1)
    for (const { file } of recentActivity) expect(file).not.toMatch(/^(\.\.)?\//)
    expect(parseState(stateJson(board.tracker().state))).toEqual(board.tracker().state)
  })
  await fc.assert(holds, { seed: 3, numRuns: 150, endOnFailure: true })
})
