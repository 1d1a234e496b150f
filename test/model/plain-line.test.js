import fc from 'fast-check'
import { expect, test } from 'vitest'
import { plainLine } from '../../src/model/plain-line.ts'
import { controlsIn } from '../support/awkward.js'
import { anyMarkdown, anyPaths, NEAR_PATHS } from '../support/markdown.js'

test.each([
  ['Done! The PR: **[Fix MV/table order](https://example.com/pull/1)**', 'Done! The PR: Fix MV/table order'],
  [
    '## Summary\n\nIt is *rounded* _once_, ~~twice~~.\n\n---\n### **Next:**\n> Ship',
    'Summary: It is rounded once, twice. Next: Ship',
  ],
  [
    'Run:\n```sh\n# all\nrm **a** [b](c)\n```\nThen `**kwargs` and ``a`b``.',
    'Run: # all rm **a** [b](c) Then **kwargs and a`b.',
  ],
  ['[`[id].tsx`](app/(shop)/[id].tsx) ![a chart](a.png) <https://a.b/_c_>', '[id].tsx a chart https://a.b/_c_'],
  ['**a *b* c** and **d *e***', 'a b c and d e'],
  ['__init__.py, snake_case_name, #7, 2 * 3 * 4, f(**kwargs), calls[0](a)', null],
  ['The PR: **[Fix it](https://exam…', 'The PR: Fix it…'],
  ['The PR: **[Fix i…', 'The PR: Fix i…'],
  ['See `total(…', 'See total(…'],
  ['Each file. **…', 'Each file. …'],
  ['So:\n```js\nconst a…', 'So: const a…'],
  ...NEAR_PATHS,
])('%j reads as %j', (markdown, line) => expect(plainLine(markdown)).toBe(line ?? markdown))

test('no character of a glob or a Windows path is lost', () => {
  fc.assert(
    fc.property(anyPaths, (line) => plainLine(`**Note:** ${line}`) === `Note: ${line}`),
    { seed: 1, numRuns: 400 },
  )
})

test('any text becomes one line without controls', () => {
  fc.assert(
    fc.property(anyMarkdown, ({ text }) => {
      expect(plainLine(text)).not.toContain('\n')
      expect(controlsIn(plainLine(text))).toEqual([])
    }),
    { seed: 1, numRuns: 300 },
  )
})
