// Which of Gemini CLI's messages the person typed. The shapes are those of 0.72, unless the content is a string.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { transcript } from '../../../src/clients/gemini/transcript.ts'
import { describeHookedCall } from '../../../src/clients/shared/gemini-calls.ts'
import { answerEvents } from '../../../src/clients/shared/gemini-typed.ts'

const T0 = Date.UTC(2026, 0, 5)
const parts = (content) => [content].flat().map((part) => (typeof part === 'string' ? { text: part } : part))
const user = (content, shown) => ({
  type: 'user',
  content: parts(content),
  ...(shown && { displayContent: parts(shown) }),
})
const oldUser = (content) => ({ type: 'user', content })
const reply = (content = 'Done.', more) => ({ type: 'gemini', content, model: 'gemini-3', ...more })
const madeUp = (text) => ({ type: 'gemini', content: parts(text) })
const called = (name, args, more) => reply('', { toolCalls: [{ id: name, name, args, status: 'success', ...more }] })
const steering = (words) => `User steering update:\n<user_input>\n${words}\n</user_input>\nInternal instruction: …`
const RESULT = { functionResponse: { name: 'read_file', response: {} } }
const OPENING = user('<session_context>\nA folder\n</session_context>')
const [WRITTEN, REOPENED, PATCH] = [{ $set: { lastUpdated: '' } }, { $set: { sessionId: 'one' } }, { $patch: {} }]
const BLOCKED = { type: 'warning', content: 'Agent execution blocked: check it' }

/** The records are half a second apart, and the state is stored between them. */
function eventsOf(records) {
  let [state, events] = [transcript.start('/nowhere/tmp/shop/chats/session-one.jsonl'), []]
  for (const [at, record] of [{ sessionId: 'one' }, OPENING, ...records].entries()) {
    const timed = record.type ? { id: `m${at}`, timestamp: new Date(T0 + at * 500).toISOString(), ...record } : record
    transcript.read(timed, state, (_, event) => events.push(event))
    state = JSON.parse(JSON.stringify(state))
  }
  return events
}
const only = (type, records) => eventsOf(records).filter((event) => event.type === type)
const promptsOf = (records) => only('prompt', records).map(({ text }) => text)
const TURN = [user('prune'), reply()]

test.each([
  ['another folder', [user('- **Workspace Directories:**\n  - /home/dev/beside')]],
  ['leaving Plan mode', [user('User has manually exited Plan Mode. Switching to Default mode.')]],
  ["an editor's context", [user("Here is the user's editor context as a JSON object.")]],
  ["a hook's context", [user('<hook_context>more</hook_context>')]],
  ['a nudge after an empty reply', [user('[System: You successfully executed a tool but returned nothing.]')]],
  ['a nudge out of a loop', [user('System: Potential loop detected. Details: none', 'prune')]],
  ['"Please continue."', [user('Please continue.', 'prune'), oldUser('Please continue.')]],
  ["a hook's refusal of the reply", [BLOCKED, user('check it', 'prune')]],
  ['the same after tools', [user('check it', RESULT)]],
  ["a background command's end", [user(steering('[Background command completed successfully. Saved to a.log]'))]],
  ['a summary in any words', [REOPENED, user('So far, pruning.'), madeUp('Got it.'), user('prune'), PATCH]],
  ['a saved chat that is loaded', [OPENING, WRITTEN, user('prune'), WRITTEN, madeUp('Done.'), user('more'), PATCH]],
])('%s is no prompt', (_, records) => {
  expect(promptsOf([...TURN, ...records, reply(), user('weed')])).toEqual(['prune', 'weed'])
})

test.each([
  ['System: is down, why?', []],
  ['Please continue.', []],
  ['where does <hook_context> come from?', []],
  ['after a resume', [REOPENED]],
  ['after an editor loaded the session', [{ sessionId: 'one' }, OPENING]],
  ['after a hook refused another prompt', [BLOCKED]],
])('"%s" is a prompt', (text, before) => {
  expect(promptsOf([...TURN, ...before, user(text), WRITTEN])).toEqual(['prune', text])
})

test('a command that is typed twice counts twice, whatever it stands for', () => {
  expect(promptsOf([user('diff 1', '/review'), reply(), user('diff 2', '/review')])).toEqual(['/review', '/review'])
})

test('steering is a prompt, with a result or alone', () => {
  const notice = steering('skip the figs [Background command completed successfully.]')
  const records = [user([steering('skip the limes'), RESULT]), reply(), user(notice)]
  expect(promptsOf(records)).toEqual(['skip the limes', 'skip the figs'])
})

test("an older version's string loses what was attached, and /init is as typed", () => {
  const init =
    'You are an AI agent that brings the power of Gemini directly into the terminal. Your task is to analyze the current directory and…'
  const attached = ['files', 'context'].map((kind) => oldUser(`read @a\n--- Content from referenced ${kind} ---b`))
  expect(promptsOf([...attached, oldUser(`\n${init}`)])).toEqual(['read @a', 'read @a', '/init'])
})

test('a turn that a hook sends on has not ended, and a loaded chat starts none', () => {
  expect(eventsOf([...TURN, BLOCKED, user('check it', 'prune')]).slice(-2)).toMatchObject([
    { type: 'reply' },
    { type: 'turnStarted' },
  ])
  expect(eventsOf([...TURN, OPENING, user('prune'), PATCH])).toEqual(eventsOf(TURN))
})

test('a shell line is a command, as it was typed', () => {
  const line = user('I ran the following shell command:\n```sh\necho \\`date\\` \\\\n\n```\n\nThis produced…')
  expect(only('commandRun', [line])).toMatchObject([{ command: 'echo `date` \\n' }])
})

describe('dialogs', () => {
  test('a typed answer is a prompt that moves no turn, and a picked one a note', () => {
    const options = [{ label: 'Red' }, { label: 'Blue' }]
    const questions = [{ options }, { options }, { options, multiSelect: true }, { type: 'yesno' }, { type: 'text' }]
    const answers = { ...['Red', 'Red, but paler', 'Red, Blue, and quince', 'No', 'two\nlines'] }
    const output = `${JSON.stringify({ answers })}\n\n<hook_context>more</hook_context>`
    const call = called('ask_user', { questions }, { result: [{ functionResponse: { response: { output } } }] })
    const twice = [call, call].map((each) => ({ ...each, id: 'same' }))
    expect(only('prompt', twice)).toMatchObject(
      ['Red, but paler', 'and quince', 'two\nlines'].map((text) => ({ text, inDialog: true })),
    )
    expect(only('note', twice).map(({ text }) => text)).toEqual(['Red', 'Red, Blue', 'No'])
  })

  test('feedback on a plan is a prompt', () => {
    const shown = ['Feedback: mention medlars', 'Rejected (no feedback)', 'Plan approved: a.md']
    const calls = shown.map((resultDisplay) => called('exit_plan_mode', {}, { resultDisplay }))
    expect(only('prompt', calls)).toMatchObject([{ text: 'mention medlars', inDialog: true }])
  })

  test('no word of an answer is lost', () => {
    const word = fc.constantFrom('a', 'b', 'a, b', 'ab')
    const property = fc.property(fc.array(word), fc.array(word), fc.boolean(), (labels, said, multiple) => {
      const events = answerEvents({ header: '', labels, multiple }, said.join(', '))
      expect(events.map(({ text }) => text).join(', ')).toBe(said.join(', '))
    })
    fc.assert(property, { seed: 12 })
  })
})

test('records with no rule are named', () => {
  const known = [WRITTEN, PATCH, { $rewindTo: 'a' }, { type: 'info' }, { type: 'warning' }, { type: 'error' }]
  const names = only('unknown', [...known, { type: 'hologram' }, { $merge: {} }, { 'my words': 1 }])
  expect(names.map(({ name }) => name)).toEqual(['hologram', 'edit/merge', 'untyped'])
})

test("a file in Gemini CLI's own folder is written, unless it is a plan", () => {
  const written = (path) =>
    describeHookedCall('write_file', { file_path: `/home/dev/.gemini/tmp/shop/${path}` }, {}).effects.length
  expect(['pr.txt', 'plans/a.md', 'one/plans/a.md'].map(written)).toEqual([1, 0, 0])
})
