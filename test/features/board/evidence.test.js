// The rules of evidence, for any history.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePlan } from '../../../src/features/board/plan/parse.ts'
import { parseState, stateJson } from '../../../src/features/board/state/state.ts'
import { creditTasks, evidenceOf, followTasks, settleTasks } from '../../../src/features/board/state/tasks.ts'
import { isMergeOf } from '../../../src/features/board/watch/merged-text.ts'
import { originOf } from '../../../src/features/board/watch/origin.ts'
import { Renames } from '../../../src/features/board/watch/renames.ts'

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
  ...{ isUnmerged: fc.boolean(), tellsBirth: fc.boolean(), wasRenamedIn: fc.boolean() },
})

test('content that git never had is work, whether it is on the disk or was only committed', () => {
  check(change, (each) => {
    expect(originOf({ ...each, after: { blobs: ['new'] } })).toBe('work')
    expect(originOf({ ...each, saved: [...each.saved, 'new'] })).toBe('work')
  })
})

test('what git brought is no work, and more evidence never makes work of a change', () => {
  check(change, blobs, (each, more) => {
    expect(originOf({ ...each, saved: [], brought: each.after.blobs, wasRenamedIn: false })).not.toBe('work')
    if (originOf(each) === 'work') return
    expect(originOf({ ...each, held: [...each.held, ...more], older: [...each.older, ...more] })).not.toBe('work')
  })
})

const lines = fc.array(fc.constantFrom('a', 'b', '}', ''), { maxLength: 3 })
const parts = fc.array(fc.record({ was: lines, now: lines, by: fc.constantFrom('ours', 'theirs', 'nobody') }))

test('a merge has the changes of both sides, and no other line', () => {
  check(parts, (all) => {
    const textWith = (...sides) =>
      all.flatMap(({ was, now, by }) => [...(sides.includes(by) ? now : was), 'between']).join('\n')
    const sides = [textWith(), textWith('ours'), textWith('theirs')]
    expect(isMergeOf(textWith('ours', 'theirs'), ...sides)).toBe(true)
    expect(isMergeOf(`${textWith('ours', 'theirs')}\nmore`, ...sides)).toBe(false)
  })
})

test.each([
  ['a change that both made', 'A b C d E', 'A b C d e', 'A b c d E', true],
  ['a change that is left out', 'A b c d e', 'A b c d e', 'a b c d E', false],
  ['lines in another order', 'A c b d E', 'A b c d e', 'a b c d E', false],
  ['both sides of a conflict', 'a b X Y d e', 'a b X d e', 'a b Y d e', false],
])('%s: %s from %s and %s is a merge: %s', (_, merged, ours, theirs, expected) => {
  expect(isMergeOf(...[merged, 'a b c d e', ours, theirs].map((text) => text.replaceAll(' ', '\n')))).toBe(expected)
})

// `!` is a write. Any other event is a name that came or went.
test.each([
  ['sed -i', 'tmp tmp! tmp a', true],
  ['sed -i with a backup', 'tmp tmp! a a.bak tmp a', true],
  ['git', 'a a a!', false],
  ['git, after a save', 'tmp tmp! tmp a a a a!', false],
  ['git, right after it removes a file that was just written', 'b! b a a!', false],
  ['git, in a folder that it makes anew', 'b a', false],
])('a file written by %s (%s) was renamed into place: %s', (_, events, expected) => {
  const renames = new Renames()
  for (const event of events.split(' ')) renames.add(event.replace('!', ''), !event.endsWith('!'), 0)
  expect(renames.has('a')).toBe(expected)
})
