import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createShop, TAX } from '../../support/blame.js'

function setUp() {
  const { sandbox, shop, agent } = createShop()
  const a = agent('a')
  a.ask('Add tax \x1b[31mnow')
  a.write('tax.js', TAX)
  shop.change('tax.js', '19', '21 // \x1b]0;title\x07')
  shop.commit('Add tax')
  const run = (...args) => sandbox.runWith({ cwd: shop.folder }, ...args)
  return { sandbox, shop, agent, run, json: (...args) => JSON.parse(run('blame', '--json', ...args).stdout) }
}

test('JSON has every line, or the one that is named, or the sessions of a commit', () => {
  const { json } = setUp()
  const lines = json('tax.js')
  const session = expect.objectContaining({ client: 'claude', title: 'Task of a' })
  expect(lines[0]).toEqual({ line: 1, session: null, how: null, prompt: null })
  expect(lines.slice(1)).toEqual(
    [2, 3, 4, 5].map((line) => ({ line, session, how: 'edit', prompt: expect.stringMatching(/^Add tax/) })),
  )
  expect(json('tax.js:3:7')).toEqual([lines[2]])
  expect(json('tax.js:2-3')).toEqual(lines.slice(1, 3))
  expect(json('tax.js:4-99')).toEqual(lines.slice(3))
  expect(json('--commit', 'HEAD')).toEqual([{ session, lines: 4, how: 'edit' }])
})

test('the terminal shows prompts and numbered sessions, and no control characters', () => {
  const { run } = setUp()
  const { stdout } = run('blame', 'tax.js')
  expect(stdout).toMatch(/^\[1\] +\S+ {2}> Add tax .*\n\[1\] +2\n\[1\] +3 {2}export function taxOn/m)
  expect(stdout).toMatch(/\[1\] claude .* 4 lines {2}Task of a\n.*\nNo session is known for 1 line\.\n$/)
  expect(stdout).not.toContain('\x1b')
  expect(run('show', '1').stdout).toContain('Task of a')
  expect(run('blame', '--commit', 'HEAD').stdout).toMatch(/Add tax\n\n\[1\] claude .* 4 lines .*1 of the 5 lines/s)
})

test('a session whose transcript is gone keeps its lines, and is marked', () => {
  const { run, json } = setUp()
  rmSync(json('tax.js:3')[0].session.source)
  expect(run('blame', 'tax.js').stdout).toMatch(/4 lines {2}Task of a {2}\[transcript gone\]\n/)
})

test('a hidden session stays hidden without --all', () => {
  const { sandbox, shop, run, json } = setUp()
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ client: 'claude' }] }))
  expect(json('tax.js:3')).toEqual([{ line: 3, session: null, how: null, prompt: null }])
  expect(json('--commit', 'HEAD')).toEqual([])
  expect(run('find', shop.git('rev-parse', 'HEAD')).stdout).not.toContain('Task of a')
  expect(json('tax.js:3', '--all')).toMatchObject([{ how: 'edit' }])
  // The same for a hidden session's line as for a person's.
  for (const asked of ['tax.js:3', 'tax.js:1', '--commit=HEAD'])
    expect(run('blame', asked).stdout).toContain('add --all')
  expect(run('blame', 'tax.js', '--all').stdout).not.toContain('--all')
})

test("a commit's view shows doubt, and masks its subject", () => {
  const { shop, agent, run, json } = setUp()
  const token = `ghp_${'a1B2c3'.repeat(6)}`
  agent('b').overwrite('cart.js', 'export const total = (items) => addUp(items)\n')
  shop.commit(`Use ${token}`)
  expect(json('--commit', 'HEAD')).toMatchObject([{ lines: 1, how: 'likely' }])
  const { stdout } = run('blame', '--commit', 'HEAD')
  expect(stdout).toMatch(/ Use .*1 line, likely {2}Task of b/s)
  expect(stdout).not.toContain('a1B2c3')
})

test('the terminal says that an edit was cut, unless its session is hidden', () => {
  const { sandbox, shop, agent, run } = setUp()
  agent('b').write('rows.txt', Array.from({ length: 600 }, (_, row) => `row ${row} ${'word '.repeat(200)}\n`).join(''))
  shop.commit()
  for (const asked of ['rows.txt:600', '--commit=HEAD']) expect(run('blame', asked).stdout).toContain('cut at 512 KiB')
  expect(run('blame', 'rows.txt:1').stdout).not.toContain('cut at')
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ client: 'claude' }] }))
  expect(run('blame', 'rows.txt:600').stdout).not.toContain('cut at')
})

test('bad input gets a clear error', () => {
  const { sandbox, shop, run } = setUp()
  shop.write('logo.png', '\0')
  const errorOf = ({ status, stdout, stderr }) => `${status} ${stdout}${stderr}`
  for (const [args, error] of [
    [[], /^2 .*either a file or a --commit/],
    [['tax.js', '--commit', 'HEAD'], /^2 .*either a file/],
    [['tax.js:0'], /^2 .*counted from 1/],
    [['tax.js:3-2'], /^2 .*ends before it begins/],
    [['tax.js:6'], /^1 .*no line 6: the file has 5/],
    [['gone.js'], /^1 .*no such file/],
    [['.'], /^1 .*not a file/],
    [['logo.png'], /^1 .*not text/],
    [['--commit=--output=x'], /^1 .*names no one commit/],
  ]) {
    expect(errorOf(run('blame', ...args))).toMatch(error)
  }
  expect(errorOf(sandbox.run('blame', '--commit', 'HEAD'))).toMatch(/^1 .*not in a git repository/)
  const withoutGit = { cwd: shop.folder, env: { PATH: sandbox.home } }
  expect(errorOf(sandbox.runWith(withoutGit, 'blame', 'tax.js'))).toMatch(/^1 .*git is not installed/)
})
