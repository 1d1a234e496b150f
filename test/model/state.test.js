import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { advance, noActivity } from '../../src/model/activity.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { decideState, REPLY_QUIET_MS, SETTLE_MS, TURN_QUIET_MS } from '../../src/model/state.ts'

const AT = 1_000_000
const SOON = AT + 5000
const DAY = 86_400_000
const evidence = { source: 'test', says: 'so' }

const prompt = { type: 'prompt', text: 'Go' }
const tool = (id, asks) => ({ type: 'toolStarted', id, name: 'Tool', detail: '', asks })
const ended = (outcome) => ({ type: 'turnEnded', outcome })
const plan = { type: 'waiting', reason: 'plan', detail: '' }
const maybeLast = { type: 'reply', text: 'Done', mayEndTurn: true }
const open = (clientStatus, more) => ({
  attached: true,
  openedAt: 1,
  clientStatus: clientStatus && { evidence, ...clientStatus },
  evidence: [],
  ...more,
})

function activityOf(events) {
  const activity = noActivity()
  for (const event of events) advance(activity, event, AT)
  return activity
}

function verdict(events, live, now = SOON) {
  const { state, detail } = decideState(activityOf(events), live, now)
  return `${state} ${detail ?? ''}`.trim()
}

describe('by the records only', () => {
  test.each([
    ['before any turn', [], SOON, 'idle'],
    ['a turn under way', [prompt], SOON, 'working'],
    ['a stop after a failure', [prompt, ended('failed'), ended('completed')], SOON, 'idle failed'],
    ['a new turn after a failure', [prompt, ended('failed'), prompt], SOON, 'working'],
    ['a question', [prompt, tool('a', 'question')], AT + DAY, 'waiting question'],
    ['an answered question', [prompt, tool('a', 'question'), { type: 'toolEnded', id: 'a' }], SOON, 'working'],
    ['a plan that outlasts its turn', [prompt, plan, ended('completed')], SOON, 'waiting plan'],
    ['a plan in an interrupted turn', [prompt, plan, ended('interrupted')], SOON, 'idle interrupted'],
    ['a tool that is quiet for a day', [prompt, tool('a')], AT + DAY, 'working'],
    ['a turn that goes quiet', [prompt], AT + TURN_QUIET_MS + 1, 'idle interrupted'],
    ['a reply that nothing follows', [prompt, maybeLast], AT + REPLY_QUIET_MS + 1, 'idle completed'],
  ])('%s', (_, events, now, expected) => {
    expect(verdict(events, open(null), now)).toBe(expected)
  })

  test('a timeout is shown as one', () => {
    expect(decideState(activityOf([prompt]), open(null), AT + DAY).evidence[0]).toMatchObject({
      source: 'timeout',
      unsure: true,
    })
  })

  test("an earlier run's question is not asked now", () => {
    expect(verdict([prompt, tool('a', 'question')], open(null, { openedAt: AT + 1 }))).toBe('idle interrupted')
  })
})

describe("with the client's own word", () => {
  const permission = { state: 'waiting', reason: 'permission' }

  test.each([
    ['busy after the turn, for a subagent', [prompt, ended('completed')], { state: 'working' }, 'working'],
    ['idle with no recorded end', [prompt], { state: 'idle' }, 'idle interrupted'],
    ['a permission prompt for a plan', [prompt, tool('a', 'plan')], permission, 'waiting plan'],
    [
      'a permission prompt before a question',
      [prompt, tool('a'), tool('b', 'question')],
      permission,
      'waiting permission',
    ],
  ])('%s', (_, events, clientStatus, expected) => {
    expect(verdict(events, open(clientStatus))).toBe(expected)
  })

  test('a turn is not called interrupted while its end may still be on the way', () => {
    const idle = open({ state: 'idle', since: SOON })
    expect(verdict([prompt], idle, SOON + SETTLE_MS - 1)).toBe('working')
    expect(verdict([prompt], idle, SOON + SETTLE_MS)).toBe('idle interrupted')
  })
})

test('a session with no terminal is open only while it works or waits', () => {
  expect(verdict([prompt], open(null, { attached: false }))).toBe('working')
  expect(verdict([prompt, ended('completed')], open(null, { attached: false }))).toBe('ended completed')
  expect(verdict([prompt, tool('a')], null)).toBe('ended unfinished')
})

describe('for any events', () => {
  const RUNS = { seed: 7, numRuns: 1000 }
  const id = fc.constantFrom('a', 'b', 'c')
  const events = fc.array(
    fc.oneof(
      fc.constantFrom(prompt, plan, maybeLast, { type: 'turnStarted' }, { type: 'renamed', title: 'T' }),
      fc.tuple(id, fc.constantFrom(undefined, 'question', 'plan')).map((args) => tool(...args)),
      id.map((each) => ({ type: 'toolEnded', id: each })),
      fc.constantFrom('completed', 'interrupted', 'failed').map(ended),
    ),
    { maxLength: 40 },
  )
  const clientStatus = fc.constantFrom(
    null,
    { state: 'working' },
    { state: 'idle' },
    { state: 'waiting', reason: 'permission' },
  )
  const live = fc
    .tuple(clientStatus, fc.boolean(), fc.constantFrom(null, 1, AT + 1))
    .map(([each, attached, openedAt]) => open(each, { attached, openedAt }))
  const now = fc.integer({ min: AT + 1, max: AT + DAY })
  const OUTCOMES = [null, 'completed', 'interrupted', 'failed']
  const DETAILS = {
    working: [null],
    waiting: ['permission', 'question', 'plan'],
    idle: OUTCOMES,
    ended: [...OUTCOMES, 'unfinished'],
  }

  test('the detail fits the state, which has its reasons and began in the past', () => {
    const holds = (some, liveness, at) => {
      const { state, detail, since, evidence } = decideState(activityOf(some), liveness, at)
      expect(DETAILS[state]).toContain(detail)
      expect(since).toBeLessThanOrEqual(at)
      expect(evidence).not.toEqual([])
      if (liveness.attached) expect(state).not.toBe('ended')
      if (liveness.clientStatus && liveness.clientStatus.state !== 'idle')
        expect(state).toBe(liveness.clientStatus.state)
    }
    fc.assert(fc.property(events, live, now, holds), RUNS)
  })

  test('stopping and going on from the stored activity changes nothing', () => {
    const holds = (first, second) => {
      const resumed = JSON.parse(JSON.stringify(activityOf(first)))
      for (const event of second) advance(resumed, event, AT)
      expect(resumed).toEqual(activityOf([...first, ...second]))
    }
    fc.assert(fc.property(events, events, holds), RUNS)
  })

  test('a turn with no tool and no question never works for ever', () => {
    const holds = (some) => {
      expect(verdict([...some, { type: 'turnStarted' }], open(null), AT + DAY)).toBe('idle interrupted')
    }
    fc.assert(fc.property(events, holds), RUNS)
  })
})

test('what is kept of calls stays bounded', () => {
  const ids = Array.from({ length: 500 }, (_, index) => String(index))
  const activity = activityOf([
    ...ids.map((id) => tool(id)),
    ...ids.slice(-20).map((id) => ({ type: 'toolEnded', id })),
  ])
  expect(activity.openTools).toHaveLength(LIMITS.openTools - 20)
  expect(activity.recentTools).toHaveLength(LIMITS.recentTools)
})
