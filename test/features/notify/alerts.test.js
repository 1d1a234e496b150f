import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BURST_MS, findAlerts, graceOf, holdFor, stillTrue } from '../../../src/features/notify/alerts.ts'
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
const base = {
  client: 'claude',
  id: 'a',
  number: 1,
  project: 'shop',
  title: 'Fix it',
  asks: null,
  unseen: false,
  concerns: [],
  evidence: [],
}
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

const concern = (kind, brief = kind, says = `${brief}: make`) => ({ kind, brief, says })
const having = (kind, name = 'working', since = START, more = {}) =>
  session(name, since, { concerns: [concern(kind)], ...more })

test.each(['looping', 'stalled', 'collision'])('%s is told once for each time that it begins', (kind) => {
  const looks = {
    with: [having(kind)],
    without: [session('working', START)],
    missed: [],
    paused: [session('interrupted', START)],
  }
  check(fc.array(fc.constantFrom(...Object.keys(looks))), (names) => {
    const seen = names.filter((name) => name.startsWith('with'))
    const begins = seen.filter((name, index) => name === 'with' && seen[index - 1] !== 'with')
    expect(eventsOf(names.map((name) => looks[name]))).toEqual(begins.map(() => 'concern'))
  })
})

test('a loop that goes on after a long wait is not told again, whatever its count', () => {
  const looping = (count) => [
    session('working', START, { concerns: [concern('looping', 'it loops', `${count} times`)] }),
  ]
  let history = new Map()
  const events = [looping(3), [session('waiting', START)], [session('waiting', START)], looping(4)].flatMap(
    (open, index) => {
      const result = findAlerts(history, open, START, START + index * 3_600_000)
      history = result.history
      return result.alerts.map(({ event }) => event)
    },
  )
  expect(events).toEqual(['concern', 'waiting'])
})

test('a collision is told once for its two sessions, and again in another project', () => {
  const side = (id, projectPath) => having('collision', 'working', START, { id, projectPath })
  const pair = [side('a', '/shop'), side('b', '/shop')]
  expect(eventsOf([pair.slice(1), pair, pair])).toEqual(['concern'])
  expect(eventsOf([[...pair, side('c', '/blog')]])).toEqual(['concern', 'concern'])
})

test('a failed check that is read after the end of the turn is still told, once', () => {
  const late = [having('checkFailed', 'done')]
  expect(eventsOf([[session('done', START)], late, [], late])).toEqual(['done', 'concern'])
  expect(eventsOf([[], [having('checkFailed', 'done', START - 1)]])).toEqual([])
  expect(eventsOf([[session('done', START)], [having('editedSinceCheck', 'done')]])).toEqual(['done'])
})

test('the alert of a loop holds only while it loops', () => {
  const { alerts, history } = findAlerts(new Map(), [having('looping')], START, START)
  const after = (open) => stillTrue(alerts, findAlerts(history, open, START, START + 1).history)
  expect(after([having('looping')])).toMatchObject([{ event: 'concern', concern: { kind: 'looping' } }])
  expect(after([session('working', START)])).toEqual([])
})

test('a loop is told at once, and a stall only if it lasts', () => {
  expect(['looping', 'stalled'].map((kind) => graceOf({ concern: concern(kind) }) > 0)).toEqual([false, true])
})

test('a notice gives the concern that it is about, or the reason, with the evidence', () => {
  const noticeFor = (...alerts) => noticeOf(alerts, () => 'Codex', START)
  const tests = concern('checkFailed', 'its tests failed')
  expect(noticeFor({ event: 'done', session: session('done', START, { concerns: [tests] }) })).toEqual({
    title: 'Codex is done in shop, but its tests failed',
    body: 'Fix it\nits tests failed: make',
  })
  const failure = { kind: 'usageLimit', message: 'You have hit your limit', resetsAt: null }
  const failed = { event: 'failed', session: session('failed', START, { failure }) }
  expect(noticeFor(failed)).toEqual({
    title: 'Codex failed in shop: usage limit',
    body: 'Fix it\nYou have hit your limit',
  })
  const silent = { event: 'concern', concern: concern('stalled', 'it is silent'), session: having('looping') }
  expect(noticeFor(failed, silent)).toEqual({
    title: '2 sessions: 1 failed, 1 with a concern',
    body: '[1] Codex failed in shop: usage limit: Fix it\n[1] Codex is working in shop, but it is silent: Fix it',
  })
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

test('a notice says which branch and what was finished, alone and among others', () => {
  const done = (number, currentBranch, doing) => ({
    event: 'done',
    session: session('done', START, { number, currentBranch, doing }),
  })
  const alerts = [done(2, 'sign-in', 'Added the form.'), done(5, 'cart', null)]
  expect(noticeOf(alerts.slice(0, 1), () => 'Codex', START)).toEqual({
    title: 'Codex is done in shop (sign-in)',
    body: 'Fix it\nAdded the form.',
  })
  expect(noticeOf(alerts, () => 'Codex', START).body.split('\n')).toEqual([
    '[2] Codex is done in shop (sign-in): Added the form.',
    '[5] Codex is done in shop (cart): Fix it',
  ])
})

test('a snooze that runs out is told once, even of a state from before the start, and one that is ended is not', () => {
  const parts = [fc.constantFrom('waiting', 'done', 'failed'), fc.integer({ min: 1, max: 9 }), fc.boolean()]
  check(...parts, (name, polls, runsOut) => {
    const snoozedUntil = START + polls * 10 + (runsOut ? 0 : 60_000)
    const snoozed = Array(polls).fill([session(name, START - 1, { snoozedUntil })])
    expect(eventsOf([...snoozed, ...Array(3).fill([session(name, START - 1)])])).toEqual(runsOut ? [name] : [])
  })
})

test('a snooze takes a notification back and holds a late concern, but not the next request', () => {
  const [waiting, snoozedUntil] = [session('waiting', START, { asks: 'make' }), START + 60_000]
  const { alerts, history } = findAlerts(new Map(), [waiting], START, START)
  const snoozed = { ...waiting, snoozedUntil }
  expect(stillTrue(alerts, findAlerts(history, [snoozed], START, START).history)).toEqual([])
  expect(eventsOf([[snoozed], [{ ...waiting, asks: 'make install' }]])).toEqual(['waiting'])
  expect(eventsOf([[session('done', START, { snoozedUntil, concerns: [{ kind: 'checkFailed' }] })]])).toEqual([])
})

test('a merge risk is never told by itself', () => {
  const concerns = [{ kind: 'mergeRisk' }]
  const polls = ['working', 'done'].flatMap((name) => [[session(name, START)], [session(name, START, { concerns })]])
  expect(eventsOf(polls)).toEqual(['done'])
})
