import fc from 'fast-check'
import { expect, test } from 'vitest'
import { draw } from '../../../src/surfaces/watch/draw.ts'
import { initialState } from '../../../src/surfaces/watch/state.ts'
import {
  afterTime,
  GESTURE_MS,
  LEFT_ALONE_MS,
  REACTION_MS,
  resized,
  update,
  withSessions,
} from '../../../src/surfaces/watch/update.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { PLAIN } from '../../../src/ui/terminal/palette.ts'
import { NOW, openSession, tenSessions, WAITING } from '../../support/open-sessions.js'

function watch({ width = 80, height = 24, hasKeys = true, sessions = tenSessions() } = {}) {
  let now = NOW
  let state = withSessions(
    initialState({ size: { width, height }, palette: PLAIN, why: false, hasKeys }),
    sessions,
    now,
  )
  const send = (event) => {
    const [next, action] = update(state, event, now)
    state = next
    return typeof action === 'object' ? `${action.type} ${action.session.number}` : action
  }
  const rows = () => draw(state, now).rows.map((row) => row.trimEnd())
  return {
    send,
    rows,
    text: () => rows().join('\n'),
    title: () => draw(state, now).title,
    /** Gives what the last key asked for. */
    press: (...keys) =>
      keys.map((key) => send(key.length > 1 ? { type: 'key', name: key } : { type: 'text', text: key })).at(-1),
    list(next) {
      state = withSessions(state, next, now)
    },
    resize(size) {
      state = resized(state, size, now)
    },
    wait(ms) {
      now += ms
      state = afterTime(state, now)
    },
  }
}

const numbersIn = (text) => [...text.matchAll(/^.?\[(\d+)\]/gm)].map(([, number]) => Number(number))

test('the counts come first, and the title has how many need the user', () => {
  const pane = watch()
  expect(pane.rows()[0]).toBe(' 2 waiting · 1 failed (usage limit) · 2 done · 3 working · 1 idle · 1 snoozed')
  expect(pane.title()).toBe('(5) perch')
  pane.resize({ width: 40, height: 24 })
  expect(pane.rows()[0]).toBe(' 2 waiting  1 failed  2 done  ●3  ○1  z1')
  pane.list([])
  expect([pane.rows()[0], pane.title()]).toEqual([' No open sessions.', 'perch'])
})

test('a short pane drops the least urgent detail first, and then says how many more there are', () => {
  const pane = watch({ width: 40, height: 15 })
  expect(numbersIn(pane.text())).toHaveLength(10)
  expect(pane.text().match(/↳[^:]*/g)).toEqual(['↳ Bash', '↳ Bash', '↳ usage limit'])
  pane.resize({ width: 40, height: 6 })
  expect(pane.rows()[4]).toBe(' ↓ 7 more ✓2')
  pane.press('end')
  expect(pane.rows().slice(3, 5)).toEqual([expect.stringMatching(/^▌\[10\] z snoozed/), ' ↑ 7 more !2 ✗1 ✓2'])
})

test('at any size it fills the pane, shows the selection, and accounts for every session', () => {
  const keys = fc.array(fc.constantFrom('down', 'up', 'end', 'pagedown', 'tab', '7'), { maxLength: 6 })
  const size = fc.record({ width: fc.integer({ min: 30, max: 160 }), height: fc.integer({ min: 3, max: 40 }) })
  const property = fc.property(size, keys, (given, pressed) => {
    const pane = watch(given)
    pane.press(...pressed)
    const [rows, text] = [pane.rows(), pane.text()]
    const more = [...text.matchAll(/(\d+) more/g)].reduce((sum, [, count]) => sum + Number(count), 0)
    expect(rows).toHaveLength(given.height)
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(given.width)
    expect(numbersIn(text).length + more).toBe(10)
    expect(text).toContain('▌[')
  })
  fc.assert(property, { seed: 15, numRuns: 60 })
})

test('keys act on the selected session', () => {
  const pane = watch()
  const asked = ['return', 'r', 's', 'd', 'q', 'ctrl-z'].map((key) => pane.press('4', key))
  expect(asked).toEqual(['jump 4', 'review 4', 'snooze 4', 'dismiss 4', 'quit', 'suspend'])
  expect(pane.press('j', 'down', 'k', 'return')).toBe('jump 5')
  expect(pane.press('tab', 'return')).toBe('jump 1')
  expect(pane.press('shift-tab', 'return')).toBe('jump 5')
  pane.send({ type: 'click', x: 3, y: 3 })
  expect(pane.press('return')).toBe('jump 2')
  expect(pane.send({ type: 'text', text: 'sd' })).toBeUndefined()
})

test('a number can have two digits, and one that no session has selects none', () => {
  const pane = watch()
  expect(pane.press('1', '0', 'return')).toBe('jump 10')
  expect(pane.press('2', '3', 'return')).toBe('jump 3')
  pane.press('1')
  pane.wait(GESTURE_MS)
  expect(pane.press('2', 'return')).toBe('jump 2')
  pane.press('1', '3')
  expect(pane.text()).toContain('There is no [13].')
  expect(pane.press('return')).toBeUndefined()
})

test('clearing asks first, and is called off when its session goes', () => {
  const pane = watch()
  expect(pane.press('3', 'x')).toBeUndefined()
  expect(pane.rows().at(-1)).toMatch(/Count \[3\] shop .* as ended\? y\/n/)
  expect(pane.press('return')).toBeUndefined()
  expect(pane.press('x', 'y')).toBe('close 3')
  pane.press('x')
  pane.list(tenSessions().filter(({ number }) => number !== 3))
  expect(pane.press('y')).toBeUndefined()
})

test('the selection stays on its session as rows move, and passes to no other when it ends', () => {
  const pane = watch()
  pane.press('down')
  pane.list(tenSessions().reverse())
  expect(pane.press('return')).toBe('jump 2')
  pane.list(tenSessions().map((each) => (each.number === 2 ? { ...each, id: 'another' } : each)))
  expect(pane.press('return')).toBeUndefined()
  expect(pane.text()).toContain('Choose a session first')
})

test.for([
  ['a move', (pane) => pane.press('down')],
  ['a click', (pane) => pane.send({ type: 'click', x: 0, y: 3 })],
  ['a number that has changed hands', (pane) => pane.press('2')],
])('after %s just as the list moves, the next action is held back once', ([, aim]) => {
  const [first, , ...rest] = tenSessions()
  const after = (ms) => {
    const pane = watch()
    pane.list([first, openSession({ ...WAITING, number: 2, id: 'new' }), ...rest])
    pane.wait(ms)
    aim(pane)
    return pane
  }
  const hasty = after(REACTION_MS - 1)
  expect(hasty.press('s')).toBeUndefined()
  expect(hasty.text()).toContain('The list has just moved')
  expect(hasty.press('s')).toBe('snooze 2')
  expect(after(REACTION_MS).press('s')).toBe('snooze 2')
})

test('a move elsewhere in the list holds no key back', () => {
  const pane = watch()
  pane.list(tenSessions().slice(0, -1))
  expect(pane.press('down', 'return')).toBe('jump 2')
})

test('a pane that is left alone goes back to those that need the user', () => {
  const pane = watch({ height: 6 })
  pane.press('end')
  pane.wait(LEFT_ALONE_MS)
  expect(numbersIn(pane.text())).toEqual([1, 2, 3])
  expect(pane.press('return')).toBeUndefined()
})

test('the help scrolls in a short pane, below the counts', () => {
  const pane = watch({ width: 40, height: 6 })
  pane.press('?', 'end')
  expect(pane.text()).toMatch(/^ 2 waiting.*q +quit\n.*esc back$/s)
  expect(pane.press('q')).toBeUndefined()
  expect(pane.text()).toContain('▌[1]')
})

test('without keys there is no selection and no row of hints', () => {
  const pane = watch({ hasKeys: false, height: 11 })
  expect(numbersIn(pane.text())).toHaveLength(10)
  expect(pane.text()).not.toMatch(/▌|help/)
})
