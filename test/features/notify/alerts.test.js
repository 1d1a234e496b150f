import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BURST_MS, findAlerts, holdFor, stillTrue } from '../../../src/features/notify/alerts.ts'
import { isQuiet, parseQuietHours } from '../../../src/features/notify/extension.ts'
import { noticeOf } from '../../../src/features/notify/notice.ts'

const START = 1_000_000
const STATES = {
  working: { state: 'working', detail: null },
  waiting: { state: 'waiting', detail: 'permission' },
  done: { state: 'idle', detail: 'completed', unseen: true },
  failed: { state: 'idle', detail: 'failed', unseen: true },
  interrupted: { state: 'idle', detail: 'interrupted' },
}
const base = { client: 'claude', id: 'a', project: 'shop', title: 'Fix it', asks: null, unseen: false }
const session = (name, since, more) => ({ ...base, ...STATES[name], since, ...more })
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 4, numRuns: 300 })

/** The events that a run of looks gives. */
function eventsOf(looks) {
  let history = new Map()
  return looks.flatMap((open, index) => {
    const result = findAlerts(history, open, START, START + index * 10)
    history = result.history
    return result.alerts.map(({ event }) => event)
  })
}

const changes = fc.array(
  fc.record({ name: fc.constantFrom(...Object.keys(STATES)), seen: fc.array(fc.boolean(), { maxLength: 4 }) }),
)

test('each change is told once, however often it is looked at or a look misses the session', () => {
  check(changes, (steps) => {
    const looks = steps.flatMap(({ name, seen }, index) => {
      const now = session(name, START + index * 5000, { asks: name === 'waiting' ? `call ${index}` : null })
      return [true, ...seen].map((isSeen) => (isSeen ? [now] : []))
    })
    expect(eventsOf(looks)).toEqual(steps.map(({ name }) => name).filter((name) => /waiting|done|failed/.test(name)))
  })
})

test('what began before the start is never told, even when it is found late', () => {
  check(changes, (steps) => {
    expect(eventsOf([[], ...steps.map(({ name }, id) => [session(name, START - 1 - id, { id })])])).toEqual([])
  })
})

test('one change that its sources date differently is told once', () => {
  const drifts = fc.array(fc.integer({ min: 0, max: 700 }), { minLength: 1 })
  check(fc.constantFrom('waiting', 'done', 'failed'), drifts, (name, each) => {
    const looks = each.map((drift, i) => [session(name, START + drift, { asks: i > 0 ? 'Bash: ls' : null })])
    expect(eventsOf(looks)).toEqual([name])
  })
})

test('the same request is told again once the first was answered', () => {
  const asking = (since) => [session('waiting', since, { asks: 'Bash: ls' })]
  expect(eventsOf([asking(START), [session('working', START + 50)], asking(START + 99)])).toEqual([
    'waiting',
    'waiting',
  ])
})

test('a request that follows another at once is told, though its record comes late', () => {
  const asking = (after, asks) => [session('waiting', START + after, { asks })]
  for (const meanwhile of ['Edit: a', null]) {
    const looks = [asking(0, 'Edit: a'), asking(5000, meanwhile), asking(5000, 'Write: b'), asking(5030, 'Write: b')]
    expect(eventsOf(looks)).toEqual(['waiting', 'waiting'])
  }
})

test('a held alert is dropped once answered, and otherwise says what is known by then', () => {
  const first = findAlerts(new Map(), [session('waiting', START), session('waiting', START, { id: 'b' })], START, START)
  const later = [session('working', START + 1), session('waiting', START, { id: 'b', asks: 'Bash: ls' })]
  const { history } = findAlerts(first.history, later, START, START + 1)
  expect(stillTrue(first.alerts, history)).toMatchObject([{ session: { id: 'b', asks: 'Bash: ls' } }])
})

test('only an alert in a burst is held, and never for longer than a burst', () => {
  check(fc.integer({ min: -10 * BURST_MS, max: 10 * BURST_MS }), (gap) => {
    const wait = holdFor(START, START + gap)
    expect(wait > 0).toBe(gap >= 0 && gap < BURST_MS)
    expect(wait).toBeLessThanOrEqual(BURST_MS)
  })
})

test('quiet hours run from their start up to their end, over midnight too', () => {
  const minute = fc.integer({ min: 0, max: 1439 })
  const clock = (at) => `${Math.floor(at / 60)}:${String(at % 60).padStart(2, '0')}`
  check(minute, fc.integer({ min: 1, max: 1439 }), minute, (from, length, offset) => {
    const hours = parseQuietHours(`${clock(from)}-${clock((from + length) % 1440)}`)
    expect(isQuiet(hours, (from + offset) % 1440)).toBe(offset < length)
  })
})

test('quiet hours are read as people type them, or not at all', () => {
  for (const text of ['22:00-08:00', '22-8', ' 22:00 – 8:00 '])
    expect(parseQuietHours(text)).toEqual({ from: 1320, to: 480 })
  for (const text of ['', '22:00', '25-8', '22:60-8', '8-8', '10pm-8am', '1-2-3', '-8']) {
    expect(parseQuietHours(text)).toBeUndefined()
  }
})

test('a notice is short and has no control characters, whatever its sessions hold', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\0', '\n', '\x1b[2J', '😀'), size: 'large' })
  check(fc.array(fc.record({ project: text, asks: text }), { minLength: 1 }), (each) => {
    const alerts = each.map((more) => ({ event: 'waiting', session: session('waiting', START, more) }))
    const { title, body } = noticeOf(alerts, () => 'Claude Code')
    expect(body.split('\n').length).toBeLessThanOrEqual(6)
    for (const line of [title, ...body.split('\n')]) expect(line).toMatch(/^[^\p{Cc}\p{Cs}]{0,180}$/u)
  })
})
