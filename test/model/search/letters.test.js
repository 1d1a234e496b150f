import fc from 'fast-check'
import { expect, test } from 'vitest'
import { costOf, lettersIn, piecesIn, spelled } from '../../../src/model/search/letters.ts'

const THUMBNAIL = { project: 'shop', branch: 'fix/imageSizes', title: 'Fix thumbnail cropping' }

/** The parts that have letters, with those in brackets. */
function found(query, heading = THUMBNAIL, fit = 'close') {
  const [target, pieces] = [spelled(heading), piecesIn(query)]
  if (costOf(target, pieces, fit) === undefined) return undefined
  const bracketed = (text, [from, to]) => `${text.slice(0, from)}[${text.slice(from, to)}]${text.slice(to)}`
  return Object.entries(lettersIn(target, pieces, fit))
    .flatMap(([part, ranges]) => (ranges.length > 0 ? ranges.reduceRight(bracketed, heading[part]) : []))
    .join(' ')
}

test.each([
  ['thcrop', 'Fix [th]umbnail [crop]ping'],
  ['THCROP', 'Fix [th]umbnail [crop]ping'],
  ['ftc', '[F]ix [t]humbnail [c]ropping'],
  ['thmbcrp', 'Fix [th]u[mb]nail [cr]o[p]ping'],
  ['nailcrop', 'Fix thumb[nail] [crop]ping'],
  ['thcrop shop', '[shop] Fix [th]umbnail [crop]ping'],
  ['shopthcrop', '[shop] Fix [th]umbnail [crop]ping'],
  ['imsiz', 'fix/[im]age[Siz]es'],
  ['cropth', undefined],
  ['blog thcrop', undefined],
])('%s', (query, letters) => {
  expect(found(query)).toBe(letters)
})

test('accents, wider letters and other scripts keep their places', () => {
  expect(found('grosseub', { title: 'Größe ändern, Übersicht' })).toBe('[Größe] ändern, [Üb]ersicht')
  expect(found('caemen', { title: 'cafe\u0301 menu' })).toBe('[ca]f[e\u0301] [men]u')
  expect(found('修复缩图', { title: '修复缩略图' })).toBe('[修复缩]略[图]')
})

test('letters from the middle of words only fit loosely, and those far apart not at all', () => {
  expect([found('xhbc'), found('xhbc', THUMBNAIL, 'loose')]).toEqual([undefined, 'Fi[x] t[h]um[b]nail [c]ropping'])
  const title =
    'with each of our apps, I want a second look at everything that the user does, and then a report of it to keep'
  expect([found('thcrop', { title }), found('wihkp', { title }, 'loose')]).toEqual([undefined, undefined])
})

test('a phrase, one letter, bare marks and a paste are not matched by letters', () => {
  expect(['"th crop', 'a', '->', 'word'.repeat(20)].flatMap(piecesIn)).toEqual([])
})

test('what is marked spells the piece, and what fits closely fits loosely at the same cost', () => {
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 2, maxLength })
  fc.assert(
    fc.property(text('abB -图🙂', 30), text('ab图🙂', 4), (title, piece) => {
      const target = spelled({ title })
      const cost = costOf(target, [piece], 'close')
      if (cost === undefined) return
      const marked = lettersIn(target, [piece], 'close').title.map((range) => title.slice(...range))
      expect(marked.join('').toLowerCase()).toBe(piece)
      expect(costOf(target, [piece], 'loose')).toBe(cost)
    }),
    { seed: 1, numRuns: 500 },
  )
})
