import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rowsOfFile } from '../../../src/ui/page/diff-rows.ts'

const rowsOf = (edits) => rowsOfFile(edits, '/shop')
const edit = (diff, more) => ({ at: 0, how: 'edit', diff, added: diff && 1, movedFrom: null, ...more })

test('lines are numbered as in the file after the edit, where the hunk says', () => {
  const rows = rowsOf([edit('@@ -3,2 +7,2 @@\n a\n-b\n+c\n@@\n+d')])
  expect(rows.map(({ kind, line }) => [kind, line])).toEqual([
    ['hunk', undefined],
    ['same', 7],
    ['removed', undefined],
    ['added', 8],
    ['hunk', undefined],
    ['added', undefined],
  ])
})

test('a line keeps its kind and text, whatever it looks like', () => {
  const KINDS = { '+': 'added', '-': 'removed', ' ': 'same' }
  const line = fc.tuple(fc.constantFrom('+', '-', ' '), fc.constantFrom('', '++ a', '-- b', '@@ -1 +1 @@', '<b>'))
  const holds = (lines) => {
    const rows = rowsOf([edit(['@@', ...lines.map((parts) => parts.join(''))].join('\n'))])
    expect(rows).toEqual(lines.map(([sign, text]) => ({ kind: KINDS[sign], text: sign + text })))
  }
  fc.assert(fc.property(fc.array(line), holds), { seed: 14, numRuns: 100 })
})

test('a control character is spelled out, and a tab is kept', () => {
  expect(rowsOf([edit('+\ta\u202e\x1b[2J\r\n')])).toEqual([{ kind: 'added', text: '+\ta<U+202E><U+001B>[2J' }])
})

test.each([
  [edit(null), 'did not record the lines'],
  [edit(null, { added: 2 }), 'file of secrets'],
  [edit(null, { isDeleted: true }), 'deleted'],
  [edit('@@\n+a', { isCut: true }), 'only the first 512 KiB'],
  [edit('@@\n+a', { isWhole: true }), 'the whole file'],
  [edit('@@\n+a', { how: 'shell' }), 'shell command'],
  [edit('', { movedFrom: '/shop/a' }), 'moved from a'],
])('what the lines do not tell is said: %#', (given, words) => {
  expect(rowsOf([given]).filter(({ kind }) => kind === 'note')).toMatchObject([
    { text: expect.stringContaining(words) },
  ])
})
