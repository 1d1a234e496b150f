import { expect, test } from 'vitest'
import {
  changeWords,
  presencesOn,
  shortName,
  stageOf,
  ticksOf,
  withBranches,
} from '../../../../src/features/board/page/branches.ts'

const component = (id, status = 'pending') => ({ level: 'component', parent: null, id, status })
const task = (id, status, fields) => ({ level: 'task', parent: 'pay', id, status, evidence: null, ...fields })
const marked = (...given) => ({ change: 'changed', node: task(...given), keys: ['status'] })
const added = (node) => ({ change: 'added', node, keys: [] })
const worktree = (name, ...changes) => ({ path: `/code/${name}`, name, isMain: false, changes })
const drawn = (plan, worktrees, runs = []) => withBranches({ plan, worktrees, runs })

test.each([
  ['pending', ['active'], 'active', 'active'],
  ['pending', ['active', 'done'], 'unmerged', 'active'],
  ['pending', ['blocked'], 'blocked', 'blocked'],
  ['blocked', ['active'], 'active', 'active'],
  ['done', ['pending'], 'done', 'done'],
  ['pending', [], 'pending', 'pending'],
])('a task that is %s, and %j in worktrees, is drawn as %s in a component that is %s', (own, marks, stage, status) => {
  const worktrees = marks.map((mark) => worktree(mark, marked('charge', mark)))
  const { components, tasks } = drawn([component('pay', own), task('charge', own)], worktrees)
  expect([stageOf(tasks[0]), components[0].status]).toEqual([stage, status])
})

test('what two worktrees add under one id is drawn once, and is not done before its merge', () => {
  const changes = [added(component('pay', 'done')), added(task('charge', 'done'))]
  const { components, tasks } = drawn([], [worktree('a', ...changes), worktree('b', ...changes)])
  expect(components).toMatchObject([{ id: 'pay', isAdded: true, status: 'active', tasks: [{ id: 'charge' }] }])
  expect(ticksOf(tasks[0]).map((tick) => tick.worktree.name)).toEqual(['a', 'b'])
  expect(tasks[0].changes.map(changeWords)).toEqual(['added and ticked', 'added and ticked'])
})

test('a task that a worktree only rewords is no tick of that worktree', () => {
  const reworded = { change: 'changed', node: task('charge', 'done', { title: 'Charge twice' }), keys: ['title'] }
  const { tasks } = drawn([component('pay', 'done'), task('charge', 'done')], [worktree('a', reworded)])
  expect(ticksOf(tasks[0]).map((tick) => tick.worktree)).toEqual([undefined])
  expect(changeWords(reworded)).toBe('changed')
})

test("a checkout's open sessions and its ticks share one mark", () => {
  const run = (number, branch, state = 'working') => {
    return { number, branch, state, componentId: 'pay', worktree: branch === 'main' ? null : `/code/${branch}` }
  }
  const worktrees = ['a', 'b'].map((name) => worktree(name, marked('charge', 'done')))
  const runs = [run(1, 'b'), run(2, 'main'), run(3, 'b'), run(null, 'a', 'ended')]
  const [pay] = drawn([component('pay'), task('charge', 'pending')], worktrees, runs).components
  expect(
    presencesOn(pay, 'shop').map((each) => [each.name, each.runs.map(({ number }) => number), each.changes.length]),
  ).toEqual([
    ['b', [1, 3], 1],
    ['main', [2], 0],
    ['a', [], 1],
  ])
})

test('a name loses its prefix only where it still tells the checkouts apart', () => {
  const worktrees = ['feature/vat', 'fix/vat', 'dev/feature/basket', 'main'].map((name) => ({ name }))
  expect(worktrees.map(({ name }) => shortName(name, worktrees))).toEqual(['feature/vat', 'fix/vat', 'basket', 'main'])
})
