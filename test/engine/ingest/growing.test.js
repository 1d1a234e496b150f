import { closeSync, openSync, truncateSync, writeSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { conversationOf } from '../../../src/engine/sessions/conversation.ts'
import { sessionNamed } from '../../../src/engine/store/sessions.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { ID, typed } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, claudeText, find, idOf, idsOf, jsonLines, transcriptOf } from '../../support/sessions.js'

const FILE = transcriptOf(ID)
const prompts = (...texts) => jsonLines(texts.map((text) => typed(text)))
const skipped = (sandbox) => sandbox.json('doctor').clients.flatMap(({ findings }) => findings.map(({ says }) => says))

async function conversation(sandbox, id = ID) {
  const perch = sandbox.open()
  await updateIndex(perch)
  return conversationOf(perch, sessionNamed(perch.store, 'claude', id).key)
}

test('an append costs only its new bytes, and no change costs none', async () => {
  const sandbox = createSandbox()
  const earlier = prompts('first', 'alpha', 'third')
  const path = sandbox.write(FILE, earlier)
  await updateIndex(sandbox.open())
  expect(await updateIndex(sandbox.open())).toMatchObject({ files: 0, bytes: 0 })

  // If the old bytes were read again, this change among them would show.
  const file = openSync(path, 'r+')
  writeSync(file, 'omega', earlier.indexOf('alpha'))
  closeSync(file)
  sandbox.append(FILE, prompts('fourth'))
  expect(await updateIndex(sandbox.open())).toMatchObject({ files: 1, bytes: prompts('fourth').length })
  expect((await conversation(sandbox)).prompts).toEqual(['first', 'alpha', 'third', 'fourth'])
})

test('a file read in pieces, cut at any byte, gives what it gives whole', async () => {
  const sandbox = createSandbox()
  const bytesOf = (id) =>
    Buffer.from(
      claudeText({ id, prompt: '修复支付 🐈 页面', command: 'npm test', file: '/home/dev/code/shop/é.ts' }) +
        claudeText({ id, prompt: 'and again', answer: 'long '.repeat(300), title: 'Payments' }),
    )
  const outcome = async (id) => {
    const text = await conversation(sandbox, id)
    return { ...text, ...sessionNamed(sandbox.open().store, 'claude', id), key: 0, id: '', source: '' }
  }
  sandbox.write(FILE, bytesOf(ID))
  const whole = await outcome(ID)
  expect(whole).toMatchObject({ title: 'Payments', prompts: ['修复支付 🐈 页面', 'and again'] })

  let run = 0
  const inCharacter = bytesOf(ID).indexOf('🐈') + 2
  const lineEnd = bytesOf(ID).indexOf('\n')
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytesOf(ID).length), { minLength: 1, maxLength: 3 }), async (cuts) => {
      const id = idOf(++run)
      let done = 0
      for (const cut of [...cuts.toSorted((a, b) => a - b), undefined]) {
        sandbox.append(transcriptOf(id), bytesOf(id).subarray(done, cut))
        await updateIndex(sandbox.open())
        done = cut
      }
      expect(await outcome(id)).toEqual(whole)
    }),
    { seed: 1, numRuns: 40, examples: [[[0]], [[inCharacter]], [[lineEnd]], [[lineEnd + 1]]] },
  )
  expect(skipped(sandbox).join()).not.toContain('skipped')
})

test('a half-written last line is read once it is whole, by a later process too', () => {
  const sandbox = createSandbox()
  const text = prompts('first', 'second')
  sandbox.write(FILE, text.slice(0, -40))
  expect(sandbox.json('show', ID).prompts).toEqual(['first'])
  sandbox.append(FILE, text.slice(-40))
  expect(sandbox.json('show', ID).prompts).toEqual(['first', 'second'])
})

test.each([
  ['text that is not JSON', 'oops\n'],
  ['JSON that is not a record', '[1, 2]\n'],
  ['zeros left by a crash', `${'\0'.repeat(2000)}\n`],
  ['a record cut short', `${prompts('lost').slice(0, 90)}\n`],
])('%s costs that line, and is counted', async (_, damage) => {
  const sandbox = createSandbox()
  sandbox.write(FILE, prompts('before') + damage + prompts('after'))
  expect((await conversation(sandbox)).prompts).toEqual(['before', 'after'])
  expect(skipped(sandbox)).toContain('skipped 1 line, damaged or too long, in 1 file')
})

test('a line past the limit costs that line, even when it arrives in two pieces', () => {
  const sandbox = createSandbox()
  truncateSync(sandbox.write(FILE, prompts('before')), LIMITS.lineBytes + 2 ** 21)
  expect(sandbox.json('show', ID).prompts).toEqual(['before'])
  sandbox.append(FILE, prompts('its tail', 'after'))
  expect(sandbox.json('show', ID).prompts).toEqual(['before', 'after'])
  expect(skipped(sandbox)).toContain('skipped 1 line, damaged or too long, in 1 file')
})

test('a byte order mark, CRLF, blank lines and no last line feed change nothing', async () => {
  const sandbox = createSandbox()
  sandbox.write(FILE, `\ufeff${prompts('one', 'two').trim().replaceAll('\n', '\r\n\r\n')}`)
  expect((await conversation(sandbox)).prompts).toEqual(['one', 'two'])
})

test('a lone surrogate is stored as a replacement character', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'broken \ud83d emoji' })
  expect(await find(sandbox, 'emoji')).toMatchObject([{ id, title: 'broken \ufffd emoji' }])
})

test('words from before and after an append are found together', async () => {
  const sandbox = createSandbox()
  sandbox.write(FILE, prompts('hello', 'walrus'))
  await find(sandbox)
  sandbox.append(FILE, prompts('narwhal'))
  expect(idsOf(await find(sandbox, 'walrus narwhal'))).toEqual([ID])
})

test.each([
  ['a title', { type: 'custom-title', customTitle: 'Kept' }, { title: 'Kept' }],
  ['a prompt', typed('Kept'), { firstPrompt: 'Kept' }],
])('%s that is appended to long bookkeeping which was cut is read', (_, row, expected) => {
  const sandbox = createSandbox()
  const cut = `{"type":"file-history-snapshot","snapshot":"${'word, '.repeat(500)}`
  sandbox.write(`.claude/projects/p/${ID}.jsonl`, `${cut}${JSON.stringify(row)}\n${JSON.stringify(typed('next'))}\n`)
  expect(sandbox.json('find')).toMatchObject([expected])
})
