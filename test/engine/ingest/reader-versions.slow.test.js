// After an upgrade, a file is read as a new store would read it, and nothing is lost that it no longer has.
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { outdatedChanges } from '../../../src/engine/ingest/reread.ts'
import { clientNamed } from '../../../src/engine/ingest/roots.ts'
import { conversationOf } from '../../../src/engine/sessions/conversation.ts'
import { filteredKeys } from '../../../src/engine/store/filter.ts'
import { tryLock } from '../../../src/engine/store/lock.ts'
import { verify } from '../../../src/engine/store/repair.ts'
import { sessionAt } from '../../../src/engine/store/sessions.ts'
import { AT, reply, typed } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { ID, indexed, REWRITABLE, textsOf, turnAt } from '../../support/rewritable.js'
import { find, idsOf, jsonLines } from '../../support/sessions.js'

const RUNS = { seed: 12, numRuns: process.env.PERCH_FAULTS === 'long' ? 200 : 12 }
const [A, B, C, D] = [1, 2, 3, 4].map((minute) => turnAt(minute))

/** What an older reader makes of a prompt. */
const MISTAKES = {
  none: (ref, event) => [[ref, event]],
  lost: () => [],
  wrapped: (ref, event) => [[ref, { ...event, text: `<wrapper>\n${event.text}` }]],
  suffixed: (ref, event) => [[ref, { ...event, text: `${event.text}\nwrapper` }]],
  doubled: (ref, event) => [event, { ...event }].map((each) => [ref, each]),
  injected: (ref, event) => [{ ...event, text: 'wrapper', at: event.at && event.at - 1 }, event].map((e) => [ref, e]),
  written: (ref, event) => [event, { type: 'fileWritten', path: '/wrapper.ts', at: event.at }].map((e) => [ref, e]),
  titled: (ref, event) => [event, { type: 'renamed', title: 'wrapper' }].map((each) => [ref, each]),
  split: (ref, event) => [ref, { ...ref, session: 'wrapper' }].map((each) => [each, { ...event }]),
}

/** Gives each of the client's parsers `wrap(read)` for its `read`, until the spies are restored. */
function replaceRead(client, wrap) {
  return Object.values(clientNamed(client).formats).map((format) => {
    const load = format.parser
    return vi.spyOn(format, 'parser').mockImplementation(async () => {
      const parser = await load()
      return { ...parser, read: wrap(parser.read) }
    })
  })
}

/** Indexes with a reader that makes `mistakeOf(text)` of each prompt, and then upgrades it. */
async function indexWithOlderReader(sandbox, client, mistakeOf) {
  const spies = replaceRead(client, (read) => (input, state, emit, ...rest) => {
    const misread = (ref, event) => {
      const mistake = MISTAKES[event.type === 'prompt' ? mistakeOf(event.text) : 'none']
      for (const each of mistake(ref, event)) emit(...each)
    }
    return read(input, state, misread, ...rest)
  })
  try {
    await updateIndex(sandbox.open())
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
  upgrade(sandbox)
}

const upgrade = (sandbox) => sandbox.open().store.run('UPDATE sources SET reader = reader - 1')

async function everything(sandbox, options) {
  const perch = sandbox.open()
  await updateIndex(perch, options)
  verify(perch.store)
  return filteredKeys(perch.store, {}).map((key) => {
    const { id, title, firstPrompt } = sessionAt(perch.store, key)
    const { prompts, filesWritten, messages } = conversationOf(perch, key)
    return { id, title, firstPrompt, prompts, filesWritten, texts: messages.map(({ text }) => text) }
  })
}

describe.each(Object.entries(REWRITABLE))('%s', (name, format) => {
  const isLines = name.includes('lines')
  const misread = async (turns, mistakeOf) => {
    const sandbox = createSandbox()
    format.write(sandbox, 0, turns)
    await indexWithOlderReader(sandbox, format.client, mistakeOf)
    return sandbox
  }

  test('whatever an older reader made of a file, it is read again as a new store reads it', async () => {
    const mistakes = fc.array(fc.constantFrom(...Object.keys(MISTAKES)), { minLength: 1, maxLength: 5 })
    const property = fc.asyncProperty(mistakes, fc.boolean(), fc.boolean(), async (made, grows, rebuild) => {
      const turns = made.map((_, index) => turnAt(index))
      const sandbox = await misread(turns, (text) => made[Number(text.slice(3))])
      const final = grows && isLines ? [...turns, turnAt(9)] : turns
      if (final !== turns) format.write(sandbox, 0, final)
      const fresh = createSandbox()
      format.write(fresh, 0, final)
      expect(await everything(sandbox, { rebuild })).toEqual(await everything(fresh))
      expect(await find(sandbox, 'wrapper')).toEqual([])
      expect((await updateIndex(sandbox.open())).files).toBe(0)
    })
    await fc.assert(property, RUNS)
  })

  test('a session whose file is gone keeps what it has', async () => {
    const sandbox = await misread([A, B], () => 'suffixed')
    format.remove(sandbox, 0)
    expect(await indexed(sandbox, format.client)).toEqual(['ask1\nwrapper', 'answer1', 'ask2\nwrapper', 'answer2'])
    expect(outdatedChanges(sandbox.open().store)).toEqual([])
  })

  test.each([
    ['its head', [B, C]],
    ['its tail', [A]],
    ['its middle', [A, C, D]],
  ])('a file that lost %s, before the upgrade or with it, keeps every turn', async (_, left) => {
    for (const isSeenBefore of [true, false]) {
      const sandbox = createSandbox()
      format.write(sandbox, 0, [A, B, C])
      await updateIndex(sandbox.open())
      format.write(sandbox, 0, left)
      if (isSeenBefore) await updateIndex(sandbox.open())
      upgrade(sandbox)
      expect(await indexed(sandbox, format.client)).toEqual(textsOf([...new Set([A, B, C, ...left])]))
    }
  })

  if (name.includes('no times')) return

  test.each(['moved', 'touched'])('a file that was %s just before the upgrade is corrected too', async (what) => {
    const sandbox = await misread([A, B], (text) => (text === 'ask1' ? 'doubled' : 'injected'))
    if (what === 'moved') format.move(sandbox, 0, 1)
    else format.write(sandbox, 0, [A, B])
    expect(await indexed(sandbox, format.client)).toEqual(textsOf([A, B]))
  })

  test('a file that was rewritten still corrects the prompts that it has', async () => {
    const sandbox = await misread([A, B, C], (text) => (text === 'ask1' ? 'none' : 'wrapped'))
    format.write(sandbox, 0, [B, C, D])
    expect(await indexed(sandbox, format.client)).toEqual(textsOf([A, B, C, D]))
  })
})

const transcriptOf = (turns) =>
  jsonLines(turns.flatMap(({ at, ...turn }) => [typed(turn.prompt, { at }), reply(turn.reply, 'end_turn', { at })]))

test('a file that takes several reads is corrected whole', async () => {
  const sandbox = createSandbox()
  const turns = Array.from({ length: 300 }, (_, index) =>
    turnAt(index, `ask${index}`, `${index} ${'so '.repeat(7000)}`),
  )
  sandbox.write(`.claude/projects/shop/${ID}.jsonl`, transcriptOf(turns))
  await indexWithOlderReader(sandbox, 'claude', (text) => ['injected', 'lost', 'none'][Number(text.slice(3)) % 3])
  const [{ prompts, texts }] = await everything(sandbox, { whole: true })
  expect(prompts).toEqual(turns.map(({ prompt }) => prompt))
  expect(texts).toHaveLength(600)
})

test('a file that the older reader failed on is tried again, and one that the newer fails on loses nothing', async () => {
  const [sandbox, format] = [createSandbox(), REWRITABLE['a Gemini document']]
  const failing = async () => {
    const spies = replaceRead('gemini', () => () => {
      throw new Error('unknown layout')
    })
    const { problems } = await updateIndex(sandbox.open())
    for (const spy of spies) spy.mockRestore()
    expect(problems).toHaveLength(1)
  }
  format.write(sandbox, 0, [A])
  await failing()
  upgrade(sandbox)
  expect(await indexed(sandbox, 'gemini')).toEqual(textsOf([A]))
  upgrade(sandbox)
  await failing()
  expect(outdatedChanges(sandbox.open().store)).toEqual([])
  expect(await indexed(sandbox, 'gemini')).toEqual(textsOf([A]))
})

test('a command does not wait for a long history to be read again, and no step is needed to finish that', async () => {
  const sandbox = createSandbox()
  for (let index = 0; index < 150; index++) {
    const id = `${String(index).padStart(8, '0')}-0000-4000-8000-000000000001`
    const turns = [turnAt(index), { at: AT + 1e8, prompt: 'quince', reply: 'Yes.' }]
    sandbox.write(`.claude/projects/shop/${id}.jsonl`, transcriptOf(turns))
  }
  await indexWithOlderReader(sandbox, 'claude', (text) => (text === 'quince' ? 'lost' : 'none'))
  const { store } = sandbox.open()

  // As while another process is at it.
  const release = tryLock(store.folder, 'reread')
  expect(idsOf(sandbox.json('find', 'ask149'))).toHaveLength(1)
  expect(outdatedChanges(store)).toHaveLength(150)
  release()

  sandbox.json('find', 'ask149')
  await expect.poll(() => outdatedChanges(store), { timeout: 50_000 }).toEqual([])
  expect(sandbox.json('find', 'quince', '--limit', '200')).toHaveLength(150)
  // It waits for that process, which must be over before its folder is removed.
  expect(sandbox.json('index').files).toBe(0)
})
