import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withWork } from '../../../src/model/conversation/with-work.ts'
import { applyEvent, newFragment } from '../../../src/model/fragment.ts'
import { mergedRecords } from '../../../src/model/work/records.ts'

/** The messages of agents that each had these events. `spoil` changes what the text has, but not the work. */
function messagesOf(eventsByAgent, spoil = (spoken) => spoken) {
  const agents = new Map()
  const spoken = Object.entries(eventsByAgent).flatMap(([agent, events]) => {
    const pending = newFragment()
    const cwd = agent === 'elsewhere' ? '/tree' : '/shop'
    for (const event of [{ type: 'context', cwd }, ...events]) applyEvent(pending, event)
    for (const record of mergedRecords(pending.work.records)) agents.set(record, agent)
    return pending.entries.flatMap(([kind, at, text]) => (kind === 'output' ? [] : { kind, at, text, agent, cwd }))
  })
  const records = [...agents.keys()].sort((a, b) => a.at - b.at)
  return withWork(spoil(spoken), { records, agentOf: (record) => agents.get(record), cwd: '/shop' }, true)
}

const write = (id, at, path, more) => ({ type: 'fileWritten', id, at, path, change: { diff: `+${id}` }, ...more })
const run = (id, at, command, result = 'ok') => [
  { type: 'commandRun', id, at, command },
  { type: 'commandEnded', id, at: at + 1, result },
]
const told = (messages) => messages.map(({ text, edits = [] }) => [text, ...edits.map(({ diff }) => diff)])

test('whatever the agents, files and times, each edit is on the message of its own call', () => {
  const step = fc.record({
    agent: fc.constantFrom('', 'helper', 'elsewhere'),
    path: fc.constantFrom('a.js', 'lib/a.js', 'b.js'),
    how: fc.constantFrom('write', 'delete', 'shell'),
    pause: fc.constantFrom(0, 0, 1000),
  })
  const holds = (steps, estimated) => {
    const [events, expected] = [0, 0].map(() => ({ '': [], helper: [], elsewhere: [] }))
    let at = 1000
    steps.forEach(({ agent, path, how, pause }, index) => {
      at += pause
      const id = `c${index}`
      const made = {
        write: [write(id, at, path)],
        delete: [write(id, at, path, { type: 'fileDeleted' })],
        shell: run(id, at, 'make').toSpliced(1, 0, write(id, at + 1, path, { byShell: true })),
      }[how]
      events[agent].push(...made.map((event) => ({ ...event, estimated })))
      expected[agent].push([how === 'shell' ? 'make' : path, `+${id}`])
      if (how === 'shell') at++
    })
    expect(told(messagesOf(events))).toEqual(Object.values(expected).flat())
  }
  fc.assert(fc.property(fc.array(step, { maxLength: 20, size: 'max' }), fc.boolean(), holds), { seed: 16 })
})

test('an id that is used again gives each command its own edits, and one that failed has none', () => {
  const events = [
    ...run('0', 10, 'echo a > f'),
    ...run('0', 20, 'x && echo b > f', 'failed'),
    ...run('0', 30, 'echo c >> f'),
  ]
  expect(messagesOf({ '': events }).map(({ edits }) => edits.map(({ diff }) => diff.slice(-2)))).toEqual([
    ['+a'],
    [],
    ['+c'],
  ])
})

test('what a command spells out and its client also saw is one edit, with no message besides', () => {
  const seen = write('a', 11, 'f', { byShell: true, change: undefined })
  expect(told(messagesOf({ '': run('a', 10, 'echo a > f').toSpliced(1, 0, seen) }))).toEqual([
    ['echo a > f', '@@ -0,0 +1,1 @@\n+a'],
  ])
})

const WRITES = { '': [write('a', 10, 'f'), { type: 'reply', at: 15, text: 'Next' }, write('b', 20, 'f')] }

test('a copy with other times keeps the order', () => {
  const later = (spoken) => spoken.map((each) => ({ ...each, at: each.at + 5000 }))
  expect(told(messagesOf(WRITES, later))).toEqual([['f', '+a'], ['Next'], ['f', '+b']])
})

test('an edit that the text lacks is put in by its time', () => {
  expect(told(messagesOf(WRITES, (spoken) => spoken.slice(1)))).toEqual([['f', '+a'], ['Next'], ['f', '+b']])
})

test("a write that the work lacks does not take another's lines", () => {
  const withOlder = (spoken) => [{ ...spoken[0], at: -9000 }, ...spoken.map((each) => ({ ...each, at: each.at + 1 }))]
  const messages = messagesOf(WRITES, withOlder)
  expect(told(messages)).toEqual([['f'], ['f', '+a'], ['Next'], ['f', '+b']])
  expect(messages[0].step).toBeNull()
})
