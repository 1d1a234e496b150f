// The rules of evidence, for any history.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePlan } from '../../../src/features/board/plan/parse.ts'
import { parseState, stateJson } from '../../../src/features/board/state/state.ts'
import { creditTasks, evidenceOf, followTasks, settleTasks } from '../../../src/features/board/state/tasks.ts'
import { originOf } from '../../../src/features/board/watch/origin.ts'

const IDS = ['a', 'b', 'c']
/** For each task, its mark, or null where the plan lacks it. */
const marks = fc.tuple(...IDS.map(() => fc.constantFrom(' ', '~', 'x', '!', null)))
const step = fc.oneof(
  fc.record({ byHand: marks }),
  fc.record({ byGit: marks }),
  fc.record({ edit: fc.constantFrom(...IDS) }),
)
const history = fc.array(step, { maxLength: 12 })
const check = (...args) => fc.assert(fc.property(...args), { seed: 15, numRuns: 200 })

/** Each task has a component and a file of its own name. The state is stored and read again after each step. */
function played(steps) {
  let [state, now, head, current, plan] = [parseState(undefined), 0, 'first']
  function play({ byHand, byGit, edit, to = `commit ${now}` }) {
    now++
    if (edit) return creditTasks(state.tasks, plan, (file) => [`part-${file}`], [{ file: edit, at: now }])
    current = byHand ?? byGit
    const parts = IDS.map((id, at) => `## Part {#part-${id}}\n${current[at] ? `- [${current[at]}] Task {#${id}}` : ''}`)
    plan = parsePlan([...parts, '## Rest {#rest}\n- [ ] Stays {#stays}'].join('\n'))
    settleTasks(state, followTasks(state.tasks, plan, now, true), byGit && { left: head, head: to })
    if (byGit) head = to
    state = parseState(stateJson(state))
  }
  for (const each of [{ byHand: [' ', ' ', ' '] }, ...steps]) play(each)
  const evidence = () => IDS.map((id, at) => (current[at] === 'x' ? evidenceOf(state.tasks.get(id), true) : null))
  return { play, evidence, marks: current, head, setAside: () => state.setAside }
}

test('no tick that git brings is said to lack edits', () => {
  check(history, marks, (steps, byGit) => {
    const board = played(steps)
    board.play({ byGit })
    for (const [at, evidence] of board.evidence().entries())
      if (board.marks[at] !== 'x') expect(evidence).not.toBe('none')
  })
})

test('a switch to any other branch and back loses no evidence, and keeps one record of a mark', () => {
  check(history, marks, (steps, byGit) => {
    const board = played(steps)
    const before = board.evidence()
    board.play({ byGit })
    board.play({ byGit: board.marks, to: board.head })
    const after = board.evidence()
    for (const [at, evidence] of before.entries()) if (evidence !== 'unknown') expect(after[at]).toBe(evidence)
    expect(board.setAside().length).toBeLessThanOrEqual(IDS.length * 4)
  })
})

test('a task with no edit in its component is never seen, whatever git does', () => {
  check(history, (steps) => {
    expect(played(steps.filter(({ edit }) => edit !== 'a')).evidence()[0]).not.toBe('seen')
  })
})

const blob = fc.constantFrom('1', '2', '3', '')
const blobs = fc.array(blob, { maxLength: 3 })
const change = fc.record({
  ...{ before: blob.map((id) => ({ blobs: [id] })), after: blob.map((id) => ({ blobs: [id] })) },
  ...{ brought: blobs, saved: blobs, held: blobs, older: blobs, contents: fc.constant(new Map()) },
  ...{ isUnmerged: fc.boolean(), tellsBirth: fc.boolean() },
})

test('content that git never had is work, whether it is on the disk or was only committed', () => {
  check(change, (each) => {
    expect(originOf({ ...each, after: { blobs: ['new'] } })).toBe('work')
    expect(originOf({ ...each, saved: [...each.saved, 'new'] })).toBe('work')
  })
})

test('what git brought is no work, and more evidence never makes work of a change', () => {
  check(change, blobs, (each, more) => {
    expect(originOf({ ...each, saved: [], brought: each.after.blobs })).not.toBe('work')
    if (originOf(each) === 'work') return
    expect(originOf({ ...each, held: [...each.held, ...more], older: [...each.older, ...more] })).not.toBe('work')
  })
})
