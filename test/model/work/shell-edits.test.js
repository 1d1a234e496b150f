import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseScript } from '../../../src/model/work/script.ts'
import { shellEditsIn } from '../../../src/model/work/shell-edits.ts'

const editsOf = (command) => shellEditsIn(parseScript(command))
const changesOf = (command) => editsOf(command).map(({ path, change }) => [path, change?.content ?? change?.diff])

test.each([
  ["cat > a.js <<'EOF'\nlet $a = `b`\nEOF", 'a.js', 'let $a = `b`\n'],
  ['cat <<EOF >> a.js\n\\$one\ntwo\nEOF', 'a.js', '@@\n+$one\n+two'],
  ["tee a.js >/dev/null <<'EOF'\none\nEOF", 'a.js', 'one\n'],
  ["cat <<'EOF' | sudo tee -a /etc/a.conf\none\nEOF", '/etc/a.conf', '@@\n+one'],
  ["echo 'Run `npm test`' >> README.md", 'README.md', '@@\n+Run `npm test`'],
  ['echo -e "one\\ntwo" > a', 'a', 'one\ntwo\n'],
  ["printf '%s\\n' one two > a", 'a', 'one\ntwo\n'],
  ["printf '\\n100%%\\n' >> a", 'a', '@@\n+\n+100%'],
  ['echo one > a && echo two >> a', 'a', 'one\ntwo\n'],
  ['echo one >> a; echo two >> a', 'a', '@@\n+one\n@@\n+two'],
  ['echo "$NAME" > a.js', 'a.js', undefined],
  ["sed -i 's/MAX = 5/MAX = 7/' a.js", 'a.js', '@@\n-MAX = 5\n+MAX = 7'],
  ["sed -i '' -e 's|a\\.b|c/d|g' -e '3s/^e$/f/' a.js", 'a.js', '@@\n-a.b\n+c/d\n@@\n-e\n+f'],
  ["sed -i.bak 's/a/b \\&\\& c/; s/d/e/' a.js", 'a.js', '@@\n-a\n+b && c\n@@\n-d\n+e'],
  ["sed -i '/rows/a\\  return rows' a.js", 'a.js', '@@\n+  return rows'],
  ["sed -Ei 's/(a)/\\1b/' a.js", 'a.js', undefined],
  ["sed -i '3,5d' a.js", 'a.js', undefined],
  ["perl -pi -e 's/one/two/g' a.js", 'a.js', '@@\n-one\n+two'],
  ["perl -0pi -e 's/(one)/$1s/' a.js", 'a.js', undefined],
  ['cd src && cd ../lib && echo one > a', 'lib/a', 'one\n'],
  ['(cd src && ls); echo one > a', 'a', 'one\n'],
  ['cd /code; (cd src && echo one > a)', '/code/src/a', 'one\n'],
  ['F=src/a.js; echo one > "$F"', 'src/a.js', 'one\n'],
  ["rtk sed -i 's/a/b/' a.js", 'a.js', '@@\n-a\n+b'],
  ["sh -c 'cd src && ls' && bash -c 'echo one > a'", 'a', 'one\n'],
  ['rm a.js && echo one > a.js', 'a.js', 'one\n'],
  ['npm run build && echo one > a', 'a', 'one\n'],
  ["jq '.a = 1' a.json > /tmp/new && mv /tmp/new a.json", 'a.json', undefined],
])('%j writes %s', (command, path, text) => {
  expect(changesOf(command)).toEqual([[path, text]])
})

test.each([
  'echo one > /dev/null',
  'echo one >&2',
  'npm test > report.txt 2>&1',
  'npm test | tee report.txt',
  'echo one >> build.log',
  'cat a.js > /tmp/copy',
  'echo one > "$OUT/a"',
  'echo one >> ~/.bashrc',
  'cd "$(mktemp -d)" && echo one > a',
  'cd; echo one > a',
  "sed -i 's/a/b/' src/*.js",
  "sed -n 's/a/b/p' a.js",
  "perl -Mstrict -e 'print 1' a.js",
  'grep -q one a || echo one >> a',
  'test -f a && echo one >> a; ls',
  'if test -f a; then echo one >> a; fi',
  'f=a; for f in b c; do ls; done; echo one > $f',
  "echo 'cat > a.js'",
  'mv src lib',
  "docker exec web sed -i 's/a/b/' a.js",
  'rm src/*.js',
  'rm -rf dist build/a.js .next trial package-lock.json /tmp/a.js',
  'git rm --cached a.js',
  'git rm -rn src',
  'echo 1 > try.js && node try.js; rm try.js',
  'rm a.js && cp b.js a.js',
])('%j writes nothing that can be known', (command) => {
  expect(editsOf(command)).toEqual([])
})

test.each([
  ['cd src && rm -f a.js ../b.js', ['rm src/a.js', 'rm b.js']],
  ['rm -r src/old/', ['rm src/old']],
  ['rtk git rm -rq dist Makefile && git commit -m x', ['git dist', 'git Makefile']],
  ["sed -i 's/a/b/' a.js; unlink a.js", ['rm a.js']],
])('%j removes %j', (command, removed) => {
  expect(editsOf(command).map(({ removedBy, path }) => `${removedBy} ${path}`)).toEqual(removed)
})

test('a move has both names', () => {
  const movesOf = (command) => editsOf(command).map(({ movedFrom, path }) => `${movedFrom} ${path}`)
  expect(movesOf('cd src && git mv a.js b.js')).toEqual(['src/a.js src/b.js'])
  expect(movesOf('mv a.js b.js lib/')).toEqual(['a.js lib/a.js', 'b.js lib/b.js'])
})

test.each([
  ['mkdir -p src && echo one > src/a && npm test', true],
  ["cat > a <<'EOF'\none\nEOF\nnpm test", true],
  ['echo one > a', false],
  ['echo one > a && echo done', false],
  ['npm run build && echo one > a && npm test', false],
  ['set -e\nnpm run build\necho one > a\nnpm test', false],
])('%j wrote its file even if it failed: %s', (command, survivesFailure) => {
  expect(editsOf(command)).toMatchObject([{ survivesFailure }])
})

test('a quoted here-document is kept as it is, and no command throws', () => {
  const words = [
    'sed',
    '-i',
    'perl',
    's/a/b/',
    "'",
    '"',
    '>',
    '>>',
    'a.js',
    'printf',
    '%s',
    'mv',
    'cd',
    '&&',
    '\n',
    '(',
  ]
  const command = fc.array(fc.oneof(fc.constantFrom(...words), fc.string())).map((all) => all.join(' '))
  const property = fc.property(command, (text) => {
    expect(changesOf(`cat > a <<'END_'\n${text}\nEND_`)).toEqual([['a', `${text}\n`]])
    for (const { path } of editsOf(text)) expect(path).not.toMatch(/[$`*]|^$/)
  })
  fc.assert(property, { seed: 14, numRuns: 300 })
})
