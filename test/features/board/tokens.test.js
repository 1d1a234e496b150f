import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LANGUAGES } from '../../../src/features/board/watch/tokens/languages.ts'
import { tokensOf } from '../../../src/features/board/watch/tokens/tokens.ts'

test.each([
  ['js', "const a = {'b': 'it\\'s', c: .50}", 'const a = {\n  b: "it\'s",\n  c: 0.5,\n};\n'],
  ['js', 'f(x => x, new Map)', 'f(\n  (x) => x,\n  new Map(),\n);'],
  ['js', 'return a && b || c % 2 * d', 'return (\n  (a && b) ||\n  (c % 2) * d\n);'],
  [
    'js',
    "import b from 'b'\nimport {z, a} from 'a'\nimport {y} from 'a'",
    'import { a, y, z } from "a";\nimport b from "b";',
  ],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the code under test
  ['js', "s.replace(/'/g, `${a+'b'} c`) //why", 's.replace(/\'/g, `${a + "b"} c`); // why'],
  [
    'ts',
    "type A = 'a' | 'b'; interface B { a: A, b?: 1 }",
    'type A =\n  | "a"\n  | "b";\ninterface B {\n  a: A;\n  b?: 1;\n}',
  ],
  ['tsx', "x = a && <p>It's, say, <b>it</b></p>", 'x = a && (\n  <p>\n    It\'s, say,{" "}\n    <b>it</b>\n  </p>\n);'],
  [
    'py',
    "import sys, os\ndef f(a,b):\n  if (a): return 'x'\n",
    'import os\nimport sys\n\n\ndef f(\n    a,\n    b,\n):\n    if a:\n        return "x"\n',
  ],
  ['py', 'x = a + \\\n  b\nfor (i, j) in y: pass', 'x = (\n    a + b\n)\nfor i, j in y:\n    pass\n'],
  [
    'go',
    'import ("os"; "fmt")\nfunc f(){ if (a) {b();c()} }',
    'import (\n\t"fmt"\n\t"os"\n)\nfunc f() {\n\tif a {\n\t\tb()\n\t\tc()\n\t}\n}',
  ],
  [
    'rs',
    "use b::{y,x};\nuse a::c;\nfn f<'a>(){g(|x| h(x));return 1}",
    "use a::c;\nuse b::{x, y};\nfn f<'a>() {\n g(|x| {\n h(x)\n });\n return 1;\n}",
  ],
  ['css', "a{color:#FFF;content:'a b';margin:.5em}", 'a {\n  color: #fff;\n  content: "a b";\n  margin: 0.5em;\n}'],
  ['md', "* a *b*\n\n|a|b|\n|-|-|\n```js\nf('a')\n```", '- a _b_\n\n| a | b |\n| --- | --- |\n\n```js\nf("a");\n```\n'],
  ['yml', "a:\n- 'b'\nc: [1,2]", 'a:\n  - "b"\nc:\n  [\n    1,\n    2,\n  ]\n'],
  ['txt', 'a  b \n\n\nc', 'a b\nc\n'],
])('in .%s, %j is only laid out anew', (extension, before, after) => {
  expect(tokensOf(`a.${extension}`, after)).toBe(tokensOf(`a.${extension}`, before))
})

test.each([
  ['js', '(a + b) * c', 'a + b * c'],
  ['js', 'a - (b - c)', 'a - b - c'],
  ['js', 'x = !(a && b)', 'x = !a && b'],
  ['js', 'x = a >= (b || c)', 'x = a >= b || c'],
  ['js', 'x = (await a).b', 'x = await a.b'],
  ['js', 'f(a)', 'f(a())'],
  ['js', "x = 'a b'", "x = 'a  b'"],
  ['js', "x = 'a'", 'x = a'],
  ['js', "x = { a: b ? 'c' : d }", 'x = { a: b ? c : d }'],
  ['js', 'a()\nb()', 'b()\na()'],
  ['js', 'a()', '// a()'],
  ['js', '// one', '// two'],
  ['js', "import { a } from 'a'", "import { a, b } from 'a'"],
  ['js', "import { a } from 'a'", "import a from 'a'"],
  ['js', "import { a } from 'a'\nimport { b } from 'b'", "import { b } from 'a'\nimport { a } from 'b'"],
  ['py', 'if a:\n  b()\n  c()', 'if a:\n  b()\nc()'],
  ['py', 'x = (a,)', 'x = (a)'],
  ['py', 'f((a, b))', 'f(a, b)'],
  ['py', 'x = 1', 'x = 1.0'],
  ['py', "x = '{a}'", "x = f'{a}'"],
  ['c', "x = 'a';", 'x = "a";'],
  ['c', 'a()', 'a();'],
  ['css', '.a .b {}', '.a.b {}'],
  ['md', '- [ ] a', '- [x] a'],
  ['yml', 'a:\n  b: 1\n  c: 2', 'a:\n  b: 1\nc: 2'],
  ['txt', 'a b', 'ab'],
])('in .%s, %j is not %j', (extension, before, after) => {
  expect(tokensOf(`a.${extension}`, after)).not.toBe(tokensOf(`a.${extension}`, before))
})

test('any text can be read, and a new word in front of it always counts', () => {
  const pieces = [...'()[]{}<>"\'`/\\*#,;:=.- \n\ta1', '${', '"""', '```', '/*', '*/', 'import ', ' from ', 'if ']
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((each) => each.join(''))
  const holds = fc.property(fc.constantFrom(...LANGUAGES.keys(), 'md', 'yml', 'txt'), text, (extension, each) => {
    expect(tokensOf(`a.${extension}`, `walrus\n${each}`)).not.toBe(tokensOf(`a.${extension}`, each))
  })
  fc.assert(holds, { seed: 15, numRuns: 400 })
  expect(tokensOf('a.js', '('.repeat(50_000))).not.toBe(tokensOf('a.js', '['.repeat(50_000)))
})
