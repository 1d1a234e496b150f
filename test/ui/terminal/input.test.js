import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readInput } from '../../../src/ui/terminal/input.ts'

function eventsOf(...chunks) {
  const [stream, events] = [new PassThrough(), []]
  readInput(stream, (event) => events.push(event))
  for (const chunk of chunks) stream.emit('data', Buffer.from(chunk))
  return events
}
const key = (name) => ({ type: 'key', name })
const text = (text) => ({ type: 'text', text })

test.each([
  ['A ?한', [text('A'), text(' '), text('?'), text('한')]],
  ['\r\t\x7f\x19', ['return', 'tab', 'backspace', 'ctrl-y'].map(key)],
  ['\x1b[A\x1bOB\x1b[1;2A\x1b[6~\x1bOP\x1bb', ['up', 'down', 'shift-up', 'pagedown', 'f1', 'alt-b'].map(key)],
  ['\x1b[<0;120;3M\x1b[<0;120;3mx', [{ type: 'click', x: 119, y: 2 }, text('x')]],
  ['\x1b[<65;1;1M\x1b[<2;1;1M', [{ type: 'wheel', x: 0, y: 0, by: 1 }]],
  ['\x1b[200~one\rtwo\x03\x1b[31m\tthree\x1b[201~\r', [text('one two three'), key('return')]],
])('%j is understood, wherever it is split', (sent, events) => {
  const bytes = Buffer.from(sent)
  fc.assert(
    fc.property(fc.nat(bytes.length), (at) => {
      expect(eventsOf(bytes.subarray(0, at), bytes.subarray(at))).toEqual(events)
    }),
    { seed: 1, numRuns: 40 },
  )
})
