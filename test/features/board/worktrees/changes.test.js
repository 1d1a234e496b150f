import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePlan } from '../../../../src/features/board/plan/parse.ts'
import { changesOf } from '../../../../src/features/board/worktrees/changes.ts'

/** A mark for each task, or `-` for one that is not there. */
const planOf = (marks) =>
  parsePlan(
    ['## All {#all}', ...[...marks].flatMap((mark, id) => (mark === '-' ? [] : `- [${mark}] Do {#t${id}}`))].join('\n'),
  )
const words = (changes) => changes.map(({ id, change }) => `${id} ${change}`)
const marks = fc.array(fc.constantFrom(' ', '~', 'x', '!', '-'), { minLength: 4, maxLength: 4 })
const holds = (property) => fc.assert(fc.property(marks, marks, marks, property), { seed: 15, numRuns: 300 })

test("a task shows as a worktree's exactly when it differs from both the base and the board", () => {
  holds((own, base, shown) => {
    const expected = own.flatMap((mark, id) => {
      if (mark === base[id] || mark === shown[id]) return []
      return `t${id} ${mark === '-' ? 'removed' : shown[id] === '-' ? 'added' : 'changed'}`
    })
    expect(words(changesOf(planOf(own), [planOf(base)], planOf(shown))).sort()).toEqual(expected)
  })
})

test('with no base, a worktree is never said to have unticked or removed anything', () => {
  holds((own, _, shown) => {
    for (const { id, change } of changesOf(planOf(own), [], planOf(shown))) {
      expect(change).not.toBe('removed')
      expect(shown[id.slice(1)]).not.toBe('x')
    }
  })
})

test('what any of several bases has is not its own', () => {
  expect(words(changesOf(planOf('xxx'), [planOf('x  '), planOf(' x ')], planOf('   ')))).toEqual(['t2 changed'])
})

test('a changed task brings its component, which the board has dropped', () => {
  const changes = changesOf(planOf('x '), [planOf('  ')], parsePlan('## Other {#other}'))
  expect(words(changes)).toEqual(['all added', 't0 added'])
})

test('an emptied plan has removed nothing', () => {
  expect(changesOf(parsePlan(''), [planOf('x')], planOf('x'))).toEqual([])
})
