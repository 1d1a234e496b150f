import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readHook } from '../../src/clients/claude/hooks.ts'
import { resolveSignals } from '../../src/engine/live/live-session.ts'
import { applyEvent, newFragment } from '../../src/model/fragment.ts'
import { CLOCK_SLACK_MS, withHooks } from '../../src/model/hook-activity.ts'
import { applyHook } from '../../src/model/hooks.ts'
import { decideState } from '../../src/model/state.ts'

const RUNS = { seed: 11, numRuns: 500 }
const START = 1_000_000
const LIVE = { attached: true, openedAt: null, clientStatus: null, evidence: [] }

/** A turn's steps. Each is the record that it leaves and the hook that it fires, if any: Esc fires none. */
function stepsOf({ text, tools, asks, outcome }, turn) {
  const steps = [
    [
      { type: 'prompt', text },
      { hook_event_name: 'UserPromptSubmit', prompt: text },
    ],
  ]
  for (let index = 0; index < tools; index++) {
    const id = `${turn}-${index}`
    const call = { tool_name: 'Bash', tool_input: { command: id } }
    steps.push([
      { type: 'toolStarted', id, name: 'Bash', detail: id },
      { hook_event_name: 'PreToolUse', ...call, tool_use_id: id },
    ])
    if (asks) steps.push([null, { hook_event_name: 'PermissionRequest', ...call }])
    if (outcome === 'interrupted' && index === tools - 1) break
    steps.push([
      { type: 'toolEnded', id },
      { hook_event_name: 'PostToolUse', ...call, tool_use_id: id },
    ])
  }
  const ending = { completed: 'Stop', failed: 'StopFailure' }[outcome]
  return [...steps, [{ type: 'turnEnded', outcome }, ending && { hook_event_name: ending }]]
}

const turn = fc.record({
  text: fc.constantFrom('go on', 'fix it'),
  tools: fc.nat(3),
  asks: fc.boolean(),
  outcome: fc.constantFrom('completed', 'interrupted', 'failed'),
})
const session = fc.record({
  turns: fc.array(turn, { minLength: 1, maxLength: 6 }),
  skew: fc.integer({ min: 1 - CLOCK_SLACK_MS, max: CLOCK_SLACK_MS - 1 }),
  gap: fc.integer({ min: 2 * CLOCK_SLACK_MS + 1, max: 20_000 }),
})

/** Calls `check` after each step's hook, and again after its record. */
function play({ turns, skew, gap }, check) {
  const [records, hooks] = [newFragment(), newFragment()]
  const context = { activityOf: () => hooks.summary.activity }
  turns.flatMap(stepsOf).forEach(([event, payload], index) => {
    const at = START + index * gap
    if (payload) {
      const hook = readHook({ session_id: 's', ...payload }, context)
      applyHook(hooks, hook, { at: at + skew, digest: JSON.stringify(payload) })
      check({ records: records.summary, hooks: hooks.summary, at, payload })
    }
    if (!event) return
    applyEvent(records, { ...event, at })
    check({ records: records.summary, hooks: hooks.summary, at })
  })
}

const stateOf = (activity, now) => {
  const { state, detail } = decideState(activity, LIVE, now)
  return [state, detail]
}

test('once the records have an event, hooks change nothing, wherever their clock stands', () => {
  const holds = (each) =>
    play(each, ({ records, hooks, at, payload }) => {
      if (!payload)
        expect(stateOf(withHooks(records.activity, hooks.activity), at)).toEqual(stateOf(records.activity, at))
    })
  fc.assert(fc.property(session, holds), RUNS)
})

test('hooks tell of a prompt, a wait and an end before the records do', () => {
  const told = { UserPromptSubmit: 'working', PermissionRequest: 'waiting', PostToolUse: 'working', Stop: 'idle' }
  const holds = (each) =>
    play(each, ({ records, hooks, at, payload }) => {
      const state = told[payload?.hook_event_name]
      if (state) expect(stateOf(withHooks(records.activity, hooks.activity), at)[0]).toBe(state)
    })
  fc.assert(fc.property(session, holds), RUNS)
})

test('a status that the client is sure of decides, whatever the hooks say', () => {
  const holds = (each, state) =>
    play(each, ({ records, hooks, at }) => {
      const clientStatus = { state, reason: 'permission', evidence: { source: 'status file', says: state } }
      const now = at + 2 * CLOCK_SLACK_MS
      const resolved = resolveSignals(
        { records: records.activity, hooks: hooks.activity, hookState: hooks.hooks, clientStatus },
        now,
      )
      expect(decideState(resolved.activity, { ...LIVE, clientStatus: resolved.clientStatus }, now).state).toBe(state)
    })
  fc.assert(fc.property(session, fc.constantFrom('working', 'waiting', 'idle'), holds), RUNS)
})
