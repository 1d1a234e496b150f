// Whatever happens to a client's file, every turn that perch has seen stays, once.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fragmentsOf } from '../../../src/engine/store/fragments.ts'
import { verify } from '../../../src/engine/store/repair.ts'
import { sessionNamed } from '../../../src/engine/store/sessions.ts'
import { promptCount } from '../../../src/model/merge.ts'
import { createSandbox } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'
import { conversations, ID, indexed, REWRITABLE, textsOf, turnAt } from '../../support/rewritable.js'
import { find, idsOf } from '../../support/sessions.js'

const RUNS = { seed: 11, numRuns: process.env.PERCH_FAULTS === 'long' ? 400 : 20 }
const [A, B, C, D] = [1, 2, 3, 4].map((minute) => turnAt(minute))

describe.each(Object.entries(REWRITABLE))('%s', (name, format) => {
  const isTimed = !name.includes('no times')

  async function keptOf(...versions) {
    const sandbox = createSandbox()
    for (const turns of versions) {
      if (turns) format.write(sandbox, 0, turns)
      else format.remove(sandbox, 0)
      await indexed(sandbox, format.client)
    }
    const texts = await indexed(sandbox, format.client)
    expect(await indexed(sandbox, format.client, { rebuild: true })).toEqual(texts)
    return { sandbox, texts }
  }

  test('a file that is deleted and written anew adds to the session', async () => {
    const { sandbox, texts } = await keptOf([A], null, [B])
    expect(texts).toEqual(textsOf([A, B]))
    expect(await find(sandbox, 'ask1 answer2')).toMatchObject([{ id: ID, firstPrompt: 'ask1', sourceGone: false }])
  })

  test('a file that is cut and grows back has nothing twice', async () => {
    expect((await keptOf([A, B, C], [A], [A, B], [A, B, C, D])).texts).toEqual(textsOf([A, B, C, D]))
  })

  test('a turn that was taken back stays before the one that replaced it, and is found', async () => {
    const { sandbox, texts } = await keptOf([A, B, C], [A, D])
    expect(texts).toEqual(textsOf([A, B, C, D]))
    expect(idsOf(await find(sandbox, 'answer3'))).toEqual([ID])
  })

  test('a turn that is swapped for one of the same length is noticed', async () => {
    const [third, fourth] = [3, 4].map((minute) => turnAt(minute, `ask${minute}`, 'and so on.'.repeat(50)))
    const swapped = turnAt(2.5, 'ask9', 'answer9')
    expect((await keptOf([A, B, third, fourth], [A, swapped, third, fourth])).texts).toEqual(
      textsOf([A, B, swapped, third, fourth]),
    )
  })

  test.each([
    ['in a second file that goes on from the first', (sandbox, turns) => format.write(sandbox, 1, turns)],
    ['in place of the first', (sandbox, turns) => format.write(sandbox, 0, [A, ...turns])],
  ])('a turn that is taken back and asked again %s is there twice', async (_, write) => {
    const sandbox = createSandbox()
    const [first, again] = [turnAt(2, 'yes', 'Done.'), turnAt(4, 'yes', isTimed ? 'Done.' : 'More.')]
    format.write(sandbox, 0, [A, first, C])
    await indexed(sandbox, format.client)
    write(sandbox, [again])
    expect((await indexed(sandbox, format.client)).sort()).toEqual(textsOf([A, first, C, again]).sort())
  })

  test('a copy with new times and no beginning adds nothing twice', async () => {
    const later = (turn) => ({ ...turn, at: turn.at + 3_600_000 })
    expect((await keptOf([A, B, C], [B, C, D].map(later))).texts).toEqual(textsOf([A, B, C, D]))
  })

  test('the same words asked again are another turn', async () => {
    const [first, again] = [turnAt(1, 'continue', 'Done.'), turnAt(2, 'continue', isTimed ? 'Done.' : 'More.')]
    expect((await keptOf([first], [again])).texts).toEqual(textsOf([first, again]))
  })

  test('any appends, cuts, rewrites, moves, deletions and rebuilds keep every turn that was seen, once', {
    timeout: 600_000,
  }, async () => {
    const step = fc.record({
      does: fc.constantFrom('append', 'append', 'cut', 'rewrite', 'move', 'delete', 'bring back', 'rebuild'),
      picks: fc.nat(255),
      isSeen: fc.constantFrom(true, true, false),
    })
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
      const sandbox = createSandbox()
      const [made, seen] = [[], new Set()]
      let [turns, place, exists] = [[], 0, false]
      // Some are long enough to have a chunk to themselves. With no times, only its words tell a turn from another.
      const another = (picks) => {
        const minute = made.length + 1
        const prompt = isTimed && picks % 2 ? 'continue' : undefined
        made.push(turnAt(minute, prompt, `answer${minute}.${picks % 5 ? '' : ' and so on'.repeat(7000)}`))
        return made.at(-1)
      }
      const picked = (some, picks) => some.filter((_, index) => (picks >> (index % 8)) & 1)
      for (const { does, picks, isSeen } of steps) {
        if (does === 'delete') format.remove(sandbox, place)
        else if (does === 'move' && exists) {
          format.move(sandbox, place, 1 - place)
          place = 1 - place
        } else if (does !== 'rebuild') {
          if (does === 'append') turns = [...turns, another(picks)]
          if (does === 'cut') turns = turns.slice(0, picks % (turns.length + 1))
          if (does === 'rewrite') turns = [...picked(turns, picks), another(picks)]
          if (does === 'bring back') turns = picked(made, picks)
          format.write(sandbox, place, turns)
          exists = true
        }
        if (does === 'delete') [turns, exists] = [[], false]
        if (!isSeen && does !== 'rebuild') continue
        for (const turn of turns) seen.add(turn)
        const texts = await indexed(sandbox, format.client, { rebuild: does === 'rebuild' })
        const wanted = textsOf(made.filter((turn) => seen.has(turn)))
        const short = (all) => all.map((text) => `${text.slice(0, 12)} ${text.length}`)
        expect(short(isTimed ? texts : texts.toSorted())).toEqual(short(isTimed ? wanted : wanted.toSorted()))
        const { store } = sandbox.open()
        const row = sessionNamed(store, format.client, ID)
        expect(row ? promptCount(fragmentsOf(store, row.key)) : 0).toBeLessThanOrEqual(seen.size)
      }
      verify(sandbox.open().store)
    })
    await fc.assert(property, RUNS)
  })
})

test('turns that a file has twice are shown once', async () => {
  const sandbox = createSandbox()
  REWRITABLE['Claude Code lines'].write(sandbox, 0, [A, B, A, B, C])
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B, C]))
})

// A client whose transcript is deleted under it goes on in a file with no header, perhaps in the middle of a turn.
test.each(['claude', 'codex', 'copilot', 'gemini', 'pi', 'qwen'])(
  "%s's recorded transcripts give the same in two halves as whole",
  async (name) => {
    const [plain, halved] = [createSandbox(), createSandbox()]
    for (const { home } of [plain, halved]) loadRecording(name).unpack(home)
    const whole = await conversations(plain)
    const files = (await find(plain, '', { limit: '100' })).flatMap(({ source }) => source ?? [])
    const cut = files.map((path) => {
      const lines = readFileSync(path, 'utf8').split(/(?<=\n)/)
      const half = Math.ceil(lines.length / 2)
      return { path: path.replace(plain.home, halved.home), head: lines.slice(0, half), tail: lines.slice(half) }
    })
    const put = (linesOf) => {
      for (const each of cut) halved.write(each.path, linesOf(each).join(''))
      return conversations(halved)
    }
    await put(({ head }) => head)
    const spoken = (all) => Object.values(all).map((texts) => texts.filter((text) => /^(prompt|reply)/.test(text)))
    expect(spoken(await put(({ tail }) => tail)).sort()).toEqual(spoken(whole).sort())
    expect(await put(({ head, tail }) => [...head, ...tail])).toEqual(whole)
  },
)

test('a call that Gemini wrote twice is kept once when its first line is dropped', async () => {
  const sandbox = createSandbox()
  loadRecording('gemini').unpack(sandbox.home)
  const whole = await conversations(sandbox)
  const [{ source }] = await find(sandbox, 'deploy site')
  const lines = readFileSync(source, 'utf8').split(/(?<=\n)/)
  const calls = lines.filter((line) => line.includes('"toolCalls"'))
  expect(calls).toHaveLength(2)
  sandbox.write(source, lines.filter((line) => line !== calls[0]).join(''))
  expect(await conversations(sandbox)).toEqual(whole)
})

test("a file's end, read before its beginning, still comes last", async () => {
  const sandbox = createSandbox()
  const path = REWRITABLE['Claude Code lines'].write(sandbox, 0, [A, B, C])
  const lines = readFileSync(path, 'utf8').split(/(?<=\n)/)
  for (const some of [lines.slice(3), lines.slice(0, 3)]) {
    sandbox.write(path, some.join(''))
    await indexed(sandbox, 'claude')
  }
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B, C]))
})
