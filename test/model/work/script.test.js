// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are a shell's
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseScript, programWords } from '../../../src/model/work/script.ts'

const RUNS = { seed: 1, numRuns: 300 }
const shapeOf = (script) => parseScript(script).map(({ words, next }) => [...words, next])

test.each([
  [
    'a && b || c | d; e & f',
    [
      ['a', '&&'],
      ['b', '||'],
      ['c', '|'],
      ['d', ';'],
      ['e', '&'],
      ['f', ''],
    ],
  ],
  [
    'a &&\n  b \\\n c # not; this\n',
    [
      ['a', '&&'],
      ['b', 'c', ''],
    ],
  ],
  [`a 'b; c' "d \\"e\\" \\n" f\\ g#h`, [['a', 'b; c', 'd "e" \\n', 'f g#h', '']]],
  ["a $'b\\'; c\\n'", [['a', "b'; c\n", '']]],
  ['a "$(b ")"; c \')\')" d', [['a', '$(b ")"; c \')\')', 'd', '']]],
  ['a `b; c` ${d:-e f}', [['a', '`b; c`', '${d:-e f}', '']]],
  ['diff <(a | b) <(c)', [['diff', '<(a | b)', '<(c)', '']]],
  [
    'a 2>&1 |& b',
    [
      ['a', '|'],
      ['b', ''],
    ],
  ],
  ['.\\gradlew.bat test', [['.\\gradlew.bat', 'test', '']]],
  ['a\u00a0b', [['a\u00a0b', '']]],
])('splits %j', (script, shape) => expect(shapeOf(script)).toEqual(shape))

test.each([
  ['a > b', [{ path: 'b', appends: false }]],
  ['a 1>>"b c" 2> d 3> e', [{ path: 'b c', appends: true }]],
  ['a &> b', [{ path: 'b', appends: false }]],
  ['a >&2', []],
  ['a > >(tee b)', []],
  ['[[ $a > $b && $c ]]', []],
  ['(( a > 3 ))', []],
])('finds where the output of %j goes', (script, outputs) => {
  expect(parseScript(script).flatMap((command) => command.outputs)).toEqual(outputs)
})

test('a here-document ends only at its delimiter, and is no part of the script', () => {
  const [first, second] = parseScript("cat > a <<'EOF' && b\n  EOF\nnpm test\nEOF\n")
  expect(first.input).toEqual({ text: '  EOF\nnpm test\n', isLiteral: true })
  expect(second.words).toEqual(['b'])
  expect(parseScript('cat <<-EOF\n\ta\n\tEOF\nb').map(({ input }) => input)).toEqual([
    { text: 'a\n', isLiteral: false },
    undefined,
  ])
})

test.each(['EOF\n)', 'EOF)'])('a message in a substitution may have any quotes and brackets, before %j', (end) => {
  const script = parseScript(`git commit -m "$(cat <<'EOF'\n1) don't "quote\n${end}" && git push`)
  expect(script.map(({ words }) => words[1])).toEqual(['commit', 'push'])
})

test('each command knows its subshells, and whether it expands', () => {
  const script = parseScript("( (a; b $x) && c '$x'\n) | d")
  expect(script.map(({ subshells = [] }) => subshells.join())).toEqual(['0,2', '0,2', '0', ''])
  expect(script.map(({ next }) => next)).toEqual([';', '&&', '|', ''])
  expect(script.map(({ expands = false }) => expands)).toEqual([false, true, false, false])
})

test.each([
  'A=1 B="x y" time -p npm test',
  'env -u A -i B=1 nice -n 5 npm test',
  'sudo -u dev timeout -k 5 60s npm test',
  'while ! /usr/bin/time npm test',
])('the program of %j is behind its wrappers', (script) => {
  expect(programWords(parseScript(script)[0])).toEqual(['npm', 'test'])
})

test('asking for a program does not run it', () => {
  expect(programWords(parseScript('command -v pytest')[0])[0]).toBe('command')
})

const text = fc.string({ unit: fc.constantFrom(...'ab \n\t\'"\\$`(){}[]<>|&;#!=é'), maxLength: 30 })

test('words come back as they were quoted, in each way of quoting', () => {
  const quotings = [
    (word) => `'${word.replaceAll("'", "'\\''")}'`,
    (word) => `"${word.replace(/["\\$`]/g, '\\$&')}"`,
    (word) => `$'${word.replace(/['\\]/g, '\\$&')}'`,
  ]
  const command = fc.tuple(fc.array(text, { minLength: 1, maxLength: 4 }), fc.constantFrom('&&', '||', '|', ';'))
  const holds = (commands, quote) => {
    const script = `${commands.map(([words, next]) => `${words.map(quote).join(' ')} ${next} `).join('')}end`
    expect(shapeOf(script)).toEqual([...commands.map(([words, next]) => [...words, next]), ['end', '']])
  }
  fc.assert(fc.property(fc.array(command, { maxLength: 4 }), fc.constantFrom(...quotings), holds), RUNS)
})

test('any text in a here-document comes back whole, also in a substitution', () => {
  const holds = (body) => {
    expect(parseScript(`a <<'END'\n${body}\nEND\nb`).map(({ input }) => input?.text)).toEqual([`${body}\n`, undefined])
    expect(parseScript(`a "$(b <<'END'\n${body}\nEND\n)"; c`).map(({ words }) => words[0])).toEqual(['a', 'c'])
  }
  fc.assert(fc.property(text, holds), RUNS)
})

test('any text is parsed, into no more than it has', () => {
  const holds = (script) =>
    parseScript(script)
      .flatMap(({ words }) => words)
      .join('').length <= script.length
  fc.assert(fc.property(text, holds), { ...RUNS, numRuns: 2000 })
})
