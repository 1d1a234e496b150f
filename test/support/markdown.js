// Made-up replies.
import fc from 'fast-check'
import { LIMITS } from '../../src/model/limits.ts'

export const CODE =
  'function total(cart) {\n\tconst sum = cart.reduce((a, b) => a + b, 0) // <b>&amp;\n\n  return `sum` \n}'

export const REPLY = `# Rounding

It is **rounded** _once_ now, in \`total()\`, and ~~twice~~ no more.[^why]
See [the guide](https://example.com/guide) and [cart.ts](/home/dev/shop/src/cart.ts:12).

| Case | Before | After |
| :-- | :-: | --: |
| half | 7.30 | 7.31 |
| 半分の場合 | 0 | 10.00 |

1. Read the cart
   - each line
   - the tax
2. Sum it

- [x] Write the test
- [ ] Update the docs

> Money is never a float.

\`\`\`js
${CODE}
\`\`\`

A <Foo> stays, as does <script>alert(1)</script>. ![the chart](https://example.com/chart.png)

[^why]: Each rounding loses up to half a cent.
`

const MARKS = [
  ...[
    '*',
    '**',
    '_',
    '~~',
    '`',
    '```',
    '\n```js\n',
    '[',
    ']',
    '](',
    ')',
    '![',
    ']: ',
    '[^',
    '<',
    '>',
    '<b>',
    '\\',
    '|',
  ],
  ...[
    '\n',
    '\n\n',
    '\n# ',
    '\n- ',
    '\n1. ',
    '\n- [x] ',
    '\n> ',
    '\n    ',
    '\n  ',
    '\n---\n',
    '\n|-|-|\n',
    ' ',
    '\t',
    '"',
  ],
  ...['https://example.com/', 'javascript:', '결제', '修复', '🙂', 'e\u0301'],
  ...['\x1b[2J', '\x07', '\r', '\u202e', '&#27;', '&#x202e;', '&#10;', '&#9;', '&#x9b;', '&#13;'],
]

/** Marks in any order, among `words` that are each there once. */
export const anyMarkdown = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...MARKS), weight: 2 }, fc.constant(null)), {
    maxLength: 50,
    size: 'max',
  })
  .map((pieces) => {
    const named = pieces.map((piece, index) => piece ?? `w${index}x`)
    return { text: named.join(''), words: named.filter((_, index) => pieces[index] === null) }
  })

const filled = (unit) => unit.repeat(LIMITS.markdownChars / unit.length - 1)

/** Each would take the parser many seconds, or overflow the stack. */
export const PAST_THE_LIMITS = {
  'a megabyte': '**a** b '.repeat(131_072),
  'nested quotes': `${'>'.repeat(5000)} a`,
  'nested lists': `${'- '.repeat(5000)}a`,
  'lists nested by indenting': Array.from({ length: 200 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n'),
  'nested brackets': `${'['.repeat(20_000)}a${']'.repeat(20_000)}`,
  'nested emphasis': `${'*'.repeat(5000)}a${'*'.repeat(5000)}`,
  'emphasis nested a little too deep': `${'*'.repeat(80)}a${'*'.repeat(80)}`,
  'unclosed emphasis': filled('*a_ '),
  'unclosed comments': `a${filled('<!--')}`,
  'short lines': filled('- a\n'),
  'many quotes': `${'>'.repeat(15)} a\n\n`.repeat(900),
  'an address that ends in brackets': `http://a.b/${')'.repeat(60_000)}a`,
}

/** Markdown would drop a character of each, alone or beside another. */
const PATHS = String.raw`*.ts *.{js,ts} src/**/*.ts .claude/rules/*.md **/*.test.* **/node_modules/** **/a.ts dist/**
  src/* */index.ts *_test.go test_*.py *-lock.json feat-* foo.* a*b 2**8 src/**.ts src/__tests__/* pages/_app.tsx a/_b_/c
  C:\Users\me\_x C:\Users\me\.claude\*.json \\host\share\_a .\_build ..\..\.env %APPDATA%\.perch src\*.ts src\lib\[id]
  C:\src\**\*.cs ~\.config D:\a\#b`
  .split(/\s+/)
  .concat('C:\\Program Files (x86)\\_tools', 'C:\\Temp\\')

/** A sentence with several of them. */
export const anyPaths = fc
  .tuple(fc.array(fc.constantFrom(...PATHS), { minLength: 1, maxLength: 4 }), fc.constantFrom(' and ', ', ', ') or ('))
  .map(([paths, between]) => `see (${paths.join(between)}) now`)

/** Emphasis and escapes that look like those. */
export const NEAR_PATHS = [
  ['**src/lib/** and **.gitignore** and **/help**', 'src/lib/ and .gitignore and /help'],
  ['**Yes**/**No**, *Done.* and **/api/*.ts**', 'Yes/No, Done. and /api/*.ts'],
  ['**all of src/**/*.ts and *.js**', 'all of src/**/*.ts and *.js'],
  ['*see `a/*` there*, **_both_**, ***both***', 'see a/* there, both, both'],
  ['src/\\*.ts, snake\\_case, \\*a\\*', 'src/*.ts, snake_case, *a*'],
  ['**C:\\Temp\\** is **it**', 'C:\\Temp\\ is it'],
]
