import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { snippetOf } from '../../../../src/model/search/snippet.ts'
import { changedMessages } from '../../../../src/surfaces/web/changed-messages.ts'
import { Heights } from '../../../../src/surfaces/web/page/sessions/reader/heights.ts'
import { nextMatch, textFinder, wordFinder } from '../../../../src/surfaces/web/page/sessions/reader/matches.ts'
import { messageNamed, namesOf } from '../../../../src/surfaces/web/page/sessions/reader/names.ts'
import { passageOf } from '../../../../src/surfaces/web/page/sessions/reader/passage.ts'
import { parsePlace, placeText } from '../../../../src/surfaces/web/page/sessions/reader/place.ts'
import { foldedText, rowOf, rowsOf, runSummary } from '../../../../src/surfaces/web/page/sessions/reader/rows.ts'
import { minusWordsIn } from '../../../../src/surfaces/web/page/sessions/search.ts'
import { textsOfBlocks } from '../../../../src/ui/markdown/blocks.ts'
import { parseMarkdown } from '../../../../src/ui/markdown/parse.ts'

const AT = Date.parse('2026-04-13T10:00:00Z')
const message = (kind, text, seconds = 0, more) => ({ kind, text, at: AT + 1000 * seconds, subagent: false, ...more })
const holds = (...property) => fc.assert(fc.property(...property), { seed: 16 })
const textsOf = ({ kind, text, output }, find) =>
  kind === 'reply' ? textsOfBlocks(parseMarkdown(text), find) : [text, ...(output ? [output] : [])]

const pieces = (...units) => fc.array(fc.constantFrom(...units), { maxLength: 14 }).map((all) => all.join(''))
const kinds = fc.constantFrom('prompt', 'reply', 'command', 'command', 'command', 'file')
const anyMessages = fc.array(
  fc.tuple(kinds, pieces('a', 'b', ' '), fc.nat(3)).map((fields) => message(...fields)),
  { maxLength: 40, size: 'max' },
)

describe('names', () => {
  const named = (name, messages) => messageNamed(name, messages, namesOf(messages))

  test("each leads to its own message, after a subagent's have come between and more at the end", () => {
    holds(anyMessages, anyMessages, fc.nat(), (own, others, cut) => {
      const grown = own.toSpliced(cut % (own.length + 1), 0, ...others.map((each) => ({ ...each, subagent: true })))
      grown.push(...others)
      for (const [index, name] of namesOf(own).entries()) expect(grown[named(name, grown).index]).toBe(own[index])
    })
  })

  test('one holds when its time is corrected or its reply grows, and otherwise says that it is missing', () => {
    const [yes, done] = namesOf([message('prompt', 'yes', 500), message('reply', 'Done', 501)])
    const earlier = message('prompt', 'yes', 0)
    const now = [earlier, message('prompt', 'yes', 498), message('reply', 'Done, and tested.', 501)]
    expect([named(yes, now), named(done, now)]).toEqual([1, 2].map((index) => ({ index, isMissing: false })))
    expect(named(yes, [earlier, message('reply', 'Other', 490)])).toEqual({ index: 1, isMissing: true })
    expect(named('<b>', now)).toBeUndefined()
  })
})

describe('rows', () => {
  test('every message has one row or is in one folded run, and unfolding it gives it a row', () => {
    holds(anyMessages, fc.nat(), (messages, pick) => {
      const names = namesOf(messages)
      const chosen = pick % Math.max(1, messages.length)
      const rows = rowsOf(messages, names, new Set([names[chosen]]))
      const covered = rows.flatMap(({ index, run }) =>
        run?.isOpen ? [] : messages.slice(index, run?.end ?? index + 1),
      )
      expect(covered).toEqual(messages)
      expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length)
      expect(rowOf(rows, chosen)?.key).toBe(names[chosen])
    })
  })

  test('four steps fold, but not the latest three', () => {
    const shape = (letters) => {
      const messages = [...letters].map((letter, index) => message(letter === 'c' ? 'command' : 'reply', 'x', index))
      return rowsOf(messages, namesOf(messages), new Set()).map(({ index, run }) =>
        run ? run.end - index : letters[index],
      )
    }
    expect(['cccr', 'ccccr', 'rcccccc', 'rcccccccc'].map((each) => shape(each).join(''))).toEqual([
      'cccr',
      '4r',
      'rcccccc',
      'r5ccc',
    ])
  })

  test('a run counts its commands, each changed file once, and its failures', () => {
    const edits = [{ path: '/a' }, { path: '/b' }]
    const steps = [
      message('command', 'sed -i', 0, { edits, result: 'ok' }),
      message('command', 'make', 1, { result: 'failed' }),
      message('file', '/a', 2, { edits: [edits[0]] }),
      message('file', '/c', 3),
    ]
    expect(runSummary(steps)).toEqual({ did: '2 commands, 3 files changed', failed: 1 })
  })

  test('only a very long prompt is cut', () => {
    const cut = (text) => foldedText(message('prompt', text))
    expect(cut('line\n'.repeat(15))).toBe('line\n'.repeat(15))
    expect(cut('line\n'.repeat(50))).toBe(`${'line\n'.repeat(9)}line …`)
    expect(cut('x'.repeat(5000))).toHaveLength(900)
  })
})

describe('matches', () => {
  test.each([
    ['a.b', 'A.B aXb', ['A.B']],
    ['cafe', 'Straße CAFÉ', ['CAFÉ']],
    ['s', 'ß', ['ß']],
    ['one two', 'one\ntwo', ['one\ntwo']],
    ['aa', 'aaa', ['aa']],
    ['抜き', '切り抜きは', ['抜き']],
    ['\u0301', 'abc', []],
  ])('%j in %j', (typed, text, marked) => {
    expect(
      textFinder(typed, textsOf)
        .find(text)
        .map((range) => text.slice(...range)),
    ).toEqual(marked)
  })

  test('a reply counts as it is shown, whatever Markdown lies within a match', () => {
    const markdown = pieces(
      ...'a b a b ** ` \\ [ ](x) ][x] [^x] &amp; &#97; <x> ! | # 1.'.split(' '),
      ' ',
      '\n',
      '\n> ',
    )
    const typed = fc.constantFrom('a', 'ab', 'a b', 'ba', '&', 'x', 'ax', '*')
    const property = fc.property(markdown, typed, (text, sought) => {
      const reply = message('reply', text)
      const shown = textsOf(reply)
      for (const { find, countIn } of [textFinder(sought, () => shown), wordFinder([sought], () => shown)]) {
        expect(countIn(reply)).toBe(shown.flatMap(find).length)
      }
    })
    fc.assert(property, { seed: 16, numRuns: 300 })
  })

  test('going on reaches each match once and comes round, and going back undoes it', () => {
    holds(anyMessages, (messages) => {
      const finder = textFinder('a', ({ text }) => [text])
      const all = messages.flatMap(({ text }, index) => [...text.matchAll('a')].map((_, nth) => ({ index, nth })))
      expect(nextMatch(messages, finder, { index: 0, nth: -1 }, 1)).toEqual(all[0])
      for (const [place, match] of all.entries()) {
        expect(nextMatch(messages, finder, match, 1)).toEqual(all[(place + 1) % all.length])
        expect(nextMatch(messages, finder, match, -1)).toEqual(all.at(place - 1))
      }
    })
  })
})

describe("a result's passage", () => {
  const needles = ['pool', 'leak']
  const filler = 'Nothing to see. '.repeat(30)
  const long = `The pool. ${filler} The [pool](http://pool.example) again. ${filler} So the **pool** had a leak. ${filler}`
  const messages = [
    message('prompt', 'pool', 0),
    message('reply', 'A pool.', 1),
    message('reply', long, 1),
    message('command', 'make pool', 2, { output: 'error: pool is full' }),
    message('reply', long, 9),
  ]
  const landOn = (text, matchedIn, seconds) => {
    const { text: snippet } = snippetOf(text, needles, text.lastIndexOf('pool'))
    const landing = { needles, matchedIn, matchedAt: AT + 1000 * seconds, snippet }
    return passageOf(messages, wordFinder(needles, textsOf), landing)
  }

  test('is the very match that its snippet showed, in the message of that time', () => {
    expect(landOn(long, 'reply', 1)).toEqual({ index: 2, nth: 2 })
    expect(landOn(long, 'reply', 9)).toEqual({ index: 4, nth: 2 })
    expect(landOn('error: pool is full', 'output', 7)).toEqual({ index: 3, nth: 1 })
  })

  test('is none for a title, and the first match for what is in no message', () => {
    expect(landOn('pool', 'heading', 0)).toBeUndefined()
    expect(landOn('Committed pool', 'commit', 0)).toEqual({ index: 0, nth: 0 })
  })
})

test('a place survives the address, and other text is no place', () => {
  holds(anyMessages, fc.integer({ min: -1e6, max: 1e3 }), fc.boolean(), (messages, top, isOpen) => {
    for (const { key } of rowsOf(messages, namesOf(messages), new Set())) {
      expect(parsePlace(placeText({ key, top }, isOpen))).toEqual({ place: { key, top }, isOpen })
    }
  })
  expect(['', 'a_', 'a_NaN', '"]_1'].map(parsePlace)).toEqual(Array(4).fill(undefined))
})

test('each offset is within the row that is found for it, whichever rows were measured', () => {
  const size = fc.integer({ min: 1, max: 500 })
  holds(fc.array(fc.tuple(size, fc.option(size)), { minLength: 1 }), fc.nat(), (sizes, pick) => {
    const heights = new Heights()
    heights.setRows(sizes.map(([estimate], index) => ({ key: `${index}`, estimate })))
    const y = pick % heights.total
    for (const [index, [, measured]] of sizes.entries()) if (measured) heights.measure(`${index}`, measured)
    expect(heights.total).toBe(sizes.reduce((sum, [estimate, measured]) => sum + (measured ?? estimate), 0))
    expect(heights.startOf(heights.indexAt(y))).toBeLessThanOrEqual(y)
    expect(heights.startOf(heights.indexAt(y) + 1)).toBeGreaterThan(Math.min(y, heights.total - 1))
  })
})

describe('updates', () => {
  const before = Array.from({ length: 800 }, (_, index) => message('reply', `${index}`, index))
  const { known } = changedMessages(before)

  test('only the end of a session that grew is sent again', () => {
    expect(changedMessages([...before, message('prompt', 'more')], known).messages).toHaveLength(51)
    expect(changedMessages(before, 'not.what.was.given').kept).toBe(0)
  })

  test('what was kept and what is sent make the whole, whatever changed', () => {
    const property = fc.property(fc.nat(800), fc.nat(800), fc.nat(2), (at, removed, added) => {
      const after = before.toSpliced(at, removed % 2 ? removed : added, ...Array(added).fill(message('note', 'new')))
      const { kept, messages } = changedMessages(after, known)
      expect(JSON.stringify([...before.slice(0, kept), ...messages])).toBe(JSON.stringify(after))
    })
    fc.assert(property, { seed: 16, numRuns: 30 })
  })
})

test.each([
  ['two spaces', 'two  spaces', ['two  spaces']],
  ['two  spaces', 'two spaces, two\n\tspaces', ['two spaces', 'two\n\tspaces']],
  [' a', 'ba   a', ['   a']],
])('a space in %j stands for any run of white space', (typed, text, found) => {
  const ranges = textFinder(typed, textsOf).find(text)
  expect(ranges.map((range) => text.slice(...range))).toEqual(found)
})

test.each([
  ['pool -giraffe', ['giraffe'], 'pool'],
  ['rm -rf --force dry-run -1234 "a -phrase"', [], 'rm -rf --force dry-run -1234 "a -phrase"'],
])('the words with a minus in %j', (query, words, rest) => {
  expect(minusWordsIn(query)).toEqual({ words, rest })
})
