import { expect, test } from 'vitest'
import { failureOf } from '../../src/model/failure.ts'

const AT = Date.parse('2026-04-13T10:00:00Z')

const MESSAGES = {
  usageLimit: [
    "You've hit your limit · resets 8am (Europe/London)",
    "You've hit your monthly spend limit · raise it at claude.ai/settings/usage",
    'Limit reached · resets 11:30am (Asia/Calcutta) · /upgrade to Max or turn on /extra-usage',
    'Credit balance is too low',
    'Your workspace is out of credits. Add credits to continue.',
    'exceeded retry limit, last status: 429',
    '[API Error: You have exhausted your capacity on this model. Your quota will reset after 39m47s.]',
    'Rate limit reached on tokens per min. Reduce the prompt length, or use another API key.',
  ],
  overloaded: [
    'API Error: 529 Overloaded. This is a server-side issue, usually temporary',
    'API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited',
    "We're currently experiencing high demand, which may cause temporary errors.",
    'Selected model is at capacity. Please try a different model.',
    '429 RESOURCE_EXHAUSTED: No capacity available for model gemini-3-pro',
    '503 status code (no body)',
  ],
  auth: [
    'Login expired · Please run /login',
    'API Error: 401 {"type":"error","error":{"type":"authentication_error","message":"OAuth token has expired."}}',
    'Your access token could not be refreshed. Please log out and sign in again.',
    'API key not valid. Please pass a valid API key.',
  ],
  context: [
    'Prompt is too long',
    'Your input exceeds the context window of this model',
    'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)',
    "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
    'the request exceeds the available context size, try increasing it',
  ],
  other: [
    'API Error: Unable to connect to API (ConnectionRefused)',
    'API Error: 500 Internal server error',
    'API Error: 400 messages.429.content: a block is empty',
    'Post "https://example.com/login": context deadline exceeded',
    'The response exceeded the 32000 output token maximum.',
  ],
}

test.each(Object.keys(MESSAGES))('messages of the kind %s', (kind) => {
  expect(MESSAGES[kind].filter((message) => failureOf({ message }).kind !== kind)).toEqual([])
})

test("the client's own code comes first, then the words, then the status", () => {
  const reports = [{ kind: 'auth', message: 'Overloaded' }, { message: 'Overloaded', status: 429 }, { status: 401 }, {}]
  expect(reports.map((report) => failureOf(report).kind)).toEqual(['auth', 'overloaded', 'auth', 'other'])
})

test.each([
  ['Claude AI usage limit reached|1776088800', '2026-04-13T14:00:00Z'],
  ["You've hit your 5-hour limit · resets 4:53pm (UTC)", '2026-04-13T16:53:00Z'],
  ["You've hit your limit · resets 8am (Europe/London)", '2026-04-14T07:00:00Z'],
  ["You've hit your limit · resets 12am (Asia/Calcutta)", '2026-04-13T18:30:00Z'],
  ["You've hit your limit · resets Apr 17 at 9pm (America/New_York)", '2026-04-18T01:00:00Z'],
  ["You've hit your usage limit. Try again in 2 days 3 hours 5 minutes.", '2026-04-15T13:05:00Z'],
  ['Your quota will reset after 3h19m30s.', '2026-04-13T13:19:30Z'],
  ['Rate limit reached. Please try again in 250ms.', '2026-04-13T10:00:00.250Z'],
  ['Usage limit reached. It resets at 2026-04-14T00:00:00+02:00', '2026-04-13T22:00:00Z'],
  ["You've hit your usage limit. Upgrade to Pro or try again at 6:04 PM.", null],
  ["You've hit your limit · resets 8am (Nowhere/Land)", null],
  ['Overloaded. Try again in 5 minutes.', null],
])('%j resets at %s', (message, time) => expect(failureOf({ message }, AT).resetsAt).toBe(time && Date.parse(time)))

test("a delay needs the failure's time, and the record's own time comes first", () => {
  const message = 'Your quota will reset after 5s.'
  expect([failureOf({ message }).resetsAt, failureOf({ message, resetsAt: 7 }, AT).resetsAt]).toEqual([null, 7])
})

test('the message is masked, and on one line', () => {
  const { message } = failureOf({ message: 'Bad key:\n\x1b[1mghp_q7Zk2Lm9Xw4Rt8Vb3Nc6Hy1Js5Df0Gp2Ua7E' })
  expect(message).toMatch(/^Bad key: \S+$/)
  expect(message).not.toContain('q7Zk')
})
