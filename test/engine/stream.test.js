// What is particular to the session API over streams. api.test.js has the rest.
import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ConnectionClosed, sessionsOver } from '../../src/engine/stream/client.ts'
import { eachLine, PROTOCOL_VERSION } from '../../src/engine/stream/protocol.ts'
import { serveSessions } from '../../src/engine/stream/server.ts'
import { LIMITS } from '../../src/model/limits.ts'

const echo = { status: async (request) => request }
const call = (more) => JSON.stringify({ version: PROTOCOL_VERSION, id: 1, method: 'status', params: [{}], ...more })

async function repliesTo(text, api = echo) {
  const [input, output] = [new PassThrough(), new PassThrough()]
  input.end(text)
  await serveSessions(api, input, output)
  return String(output.read() ?? '')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

test('lines come out whole, wherever the bytes are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '😺', '\u2028', '\r', '\n', '"') })
  const property = fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 9 }), async (values, size) => {
    const bytes = Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''))
    const [input, received] = [new PassThrough(), []]
    const ended = eachLine(input, (line) => received.push(JSON.parse(line)))
    for (let at = 0; at < bytes.length; at += size) input.write(bytes.subarray(at, at + size))
    input.end()
    await ended
    expect(received).toEqual(values)
  })
  await fc.assert(property, { seed: 13, numRuns: 200 })
})

test.each([
  ['another version', call({ version: PROTOCOL_VERSION + 1 }), 1, `version ${PROTOCOL_VERSION + 1}`],
  ['an unknown method', call({ method: 'constructor' }), 1, 'there is no method'],
  ['missing params', call({ params: [] }), 1, 'wrong params'],
  ['a line that is not JSON', '{"id":', null, 'one line of JSON'],
])('%s is refused, and the next call is answered', async (_, line, id, words) => {
  const replies = await repliesTo(`${line}\r\n\r\n${call({ id: 2, params: [{ all: true }] })}\r\n`)
  expect(replies).toHaveLength(2)
  expect(replies).toContainEqual({ id, error: { kind: expect.any(String), message: expect.stringContaining(words) } })
  expect(replies).toContainEqual({ id: 2, result: { all: true } })
})

test('a line past the limit ends the connection, with the reason', async () => {
  const replies = await repliesTo(`${' '.repeat(LIMITS.requestBytes + 1)}\n${call()}\n`)
  expect(replies).toMatchObject([{ id: null, error: { message: expect.stringContaining('longer than') } }])
})

test('subscriptions end when the caller goes', async () => {
  const subscribe = (_, listener, signal) => {
    listener({ sessions: [] })
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve()))
  }
  expect(await repliesTo(`${call({ method: 'subscribe' })}\n`, { subscribe })).toEqual([
    { id: 1, update: { sessions: [] } },
    { id: 1, result: null },
  ])
})

test("replies find their calls in any order, past a remote shell's greeting", async () => {
  const input = new PassThrough()
  const api = sessionsOver(input, new PassThrough())
  const both = Promise.all([api.status(), api.status()])
  input.write('Welcome to box\n{"id":2,"result":"second"}\n{"id":1,"result":"first"}\n')
  expect(await both).toEqual(['first', 'second'])
})

test('when the other side goes, no call is left hanging', async () => {
  const input = new PassThrough()
  const api = sessionsOver(input, new PassThrough())
  const calls = Promise.allSettled([api.status(), api.subscribe({}, () => {}, new AbortController().signal)])
  input.end('{"id":1,"res')
  expect((await calls).map(({ reason }) => reason)).toEqual([
    expect.any(ConnectionClosed),
    expect.any(ConnectionClosed),
  ])
  await expect(api.search({ limit: 1 })).rejects.toThrow(ConnectionClosed)
})
