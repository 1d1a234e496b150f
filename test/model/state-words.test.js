import { expect, test } from 'vitest'
import {
  failureText,
  placeName,
  stateNotes,
  statePhrase,
  stateSummary,
  stateText,
} from '../../src/model/state-words.ts'

const tests = { kind: 'checkFailed', brief: 'its tests failed', says: 'its tests failed: npm test, exit 1' }
const loop = { kind: 'looping', brief: 'it repeats a failing command', says: 'it repeats a failing command: make' }
const limit = { kind: 'usageLimit', message: 'You have hit your limit', resetsAt: null }
const done = { state: 'idle', detail: 'completed', unseen: true }
const failed = { ...done, detail: 'failed', failure: limit }
const working = { state: 'working', detail: null }

test.each([
  [done, 'done'],
  [{ ...done, concerns: [tests, loop] }, 'done, but its tests failed'],
  [{ ...working, concerns: [loop] }, 'working, but it repeats a failing command'],
  [{ ...working, concerns: [loop], evidence: [{ unsure: true }] }, 'working? but it repeats a failing command'],
  [failed, 'failed: usage limit'],
  [{ ...failed, concerns: [tests] }, 'failed: usage limit, and its tests failed'],
  [{ ...failed, unseen: false }, 'idle: failed (usage limit)'],
  [{ ...failed, state: 'ended' }, 'ended: failed (usage limit)'],
  [{ ...failed, failure: { ...limit, kind: 'other' } }, 'failed'],
  [{ ...working, failure: limit }, 'working'],
])('a state is summed up with its reason and its gravest concern: %#', (session, text) => {
  expect(stateSummary(session)).toBe(text)
})

test('the short form leaves concerns out', () => {
  expect(stateText({ ...done, concerns: [tests] })).toBe('done')
})

test('a phrase names the project before the concern or the reason', () => {
  expect(statePhrase({ ...done, concerns: [tests] }, 'shop')).toBe('is done in shop, but its tests failed')
  expect(statePhrase(failed, 'shop')).toBe('failed in shop: usage limit')
  expect(statePhrase({ state: 'waiting', detail: 'permission', concerns: [loop] })).toBe('needs permission')
})

test('notes give the failure first, and only what is known', () => {
  expect(stateNotes({ failure: limit, concerns: [tests] }, 0)).toEqual([limit.message, tests.says])
  expect(stateNotes({ failure: { kind: 'other', message: null, resetsAt: null }, concerns: [] }, 0)).toEqual([])
})

test('a limit says when it resets, until it has', () => {
  const at = (day, hour) => new Date(2026, 2, day, hour).getTime()
  const failure = { kind: 'usageLimit', message: null, resetsAt: at(2, 15) }
  expect(failureText(failure, at(2, 9))).toBe('resets at 15:00 · usage limit')
  expect(failureText(failure, at(1, 9))).toBe('resets at 2026-03-02 15:00 · usage limit')
  expect(failureText(failure, at(2, 16))).toBe('usage limit')
})

test.each([
  ['Upgrade (https://a.example/pro) or try again at Apr 14th, 2026 3:05 PM.', 'try again at Apr 14th, 2026 3:05 PM · '],
  ['Limit reached. It resets 14:00 UTC. See the docs.', 'resets 14:00 UTC · '],
  ['Limit reached. It resets soon.', ''],
  ['Limit reached. Try again later.', ''],
])('a reset time that only the message has comes first too: %s', (message, lead) => {
  expect(failureText({ kind: 'usageLimit', message, resetsAt: null }, 0)).toBe(lead + message)
})

test.each([
  [{ branch: 'main' }, 'shop'],
  [{ branch: 'main', currentBranch: 'HEAD' }, 'shop (detached)'],
  [{ branch: 'cart', currentBranch: 'HEAD' }, 'shop (detached)'],
  [{ branch: 'cart', currentBranch: 'HEAD', worktree: '/code/shop-2' }, 'shop (shop-2)'],
  [{ branch: 'HEAD' }, 'shop'],
  [{ branch: 'main', currentBranch: 'cart' }, 'shop (cart)'],
  [{ branch: 'main', worktree: '/code/shop-2' }, 'shop (main)'],
  [{ branch: 'HEAD', worktree: '/code/shop-sign-in' }, 'shop (shop-sign-in)'],
  [{ worktree: 'C:\\trees\\ab12\\shop' }, 'shop (ab12)'],
  [{ project: null, branch: 'cart' }, null],
])('the place of %j is %s', (session, name) => {
  expect(placeName({ project: 'shop', branch: null, worktree: null, ...session })).toBe(name)
})
