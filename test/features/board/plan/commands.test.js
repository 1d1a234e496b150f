import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createSandbox } from '../../../support/perch.js'

function repository() {
  const sandbox = createSandbox({ variables: { PATH: '' } })
  const dir = join(sandbox.home, 'shop')
  mkdirSync(join(dir, '.git'), { recursive: true })
  return {
    ...sandbox,
    dir,
    run: (...args) => sandbox.runWith({ cwd: dir }, ...args),
    write: (name, content) => sandbox.write(join(dir, name), content),
    read: (name) => readFileSync(join(dir, name), 'latin1'),
  }
}

test('plan prints the map, and its warnings apart, from anywhere in the repository', () => {
  const { write, runWith, dir, json } = repository()
  write('PLAN.md', '# Shop\n## Pay \x1b[2Jnow {#pay}\n- [x] Cards {#cards}\n- [ ] Cash\n')
  write('src/a.ts', '')
  expect(runWith({ cwd: join(dir, 'src') }, 'plan')).toMatchObject({
    status: 0,
    stdout: 'Shop  1 component, 1 of 1 task done\n\nPay now #pay  done 1/1\n    [x] Cards\n',
    stderr: expect.stringMatching(/PLAN.md:4: this task has no id/),
  })
  expect(json('plan', dir)).toMatchObject({ title: 'Shop', components: [{ id: 'pay' }], warnings: [{ line: 4 }] })
})

test.each([
  [undefined, /no PLAN.md .* perch init/],
  [Buffer.from('\ufeff# Shop', 'utf16le'), /save it as UTF-8/],
  ['x'.repeat(2 ** 20 + 1), /over the limit of 1 MiB/],
])('a plan that cannot be read is named with its cause (%#)', (content, cause) => {
  const { write, run } = repository()
  if (content) write('PLAN.md', content)
  expect(run('plan')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(cause) })
})

test('init starts a plan, prints a prompt, and changes nothing the second time', () => {
  const { run, read, json, dir } = repository()
  const all = () => ['PLAN.md', '.claude/rules/perch-plan.md', 'AGENTS.md', '.claude/settings.local.json'].map(read)
  expect(run('init').stdout).toContain('give your agent this prompt')
  expect(json('plan', dir)).toMatchObject({ title: 'shop', components: [{ id: 'setup' }], warnings: [] })
  const first = all()
  expect(run('init').stdout.match(/^unchanged/gm)).toHaveLength(4)
  expect(all()).toEqual(first)
})

test('init keeps a plan, every byte of the instructions, and their line endings', () => {
  const { run, read, write } = repository()
  write('PLAN.md', '## Pay {#pay}')
  write('CLAUDE.md', Buffer.from('caf\xe9\r\nno end', 'latin1'))
  write('AGENTS.md', '<!-- agenttrail -->\n')
  expect(run('init').stdout).not.toContain('prompt')
  expect(read('PLAN.md')).toBe('## Pay {#pay}')
  expect(read('CLAUDE.md')).toMatch(/^caf\xe9\r\nno end\r\n\r\n<!-- perch:plan -->/)
  expect(read('CLAUDE.md')).not.toMatch(/[^\r]\n/)
  expect(read('AGENTS.md')).toBe('<!-- agenttrail -->\n')
})

test('a CLAUDE.md that links to AGENTS.md stays a link, and gets the convention once', () => {
  const { run, read, dir } = repository()
  symlinkSync('AGENTS.md', join(dir, 'CLAUDE.md'))
  expect(run('init').status).toBe(0)
  expect(lstatSync(join(dir, 'CLAUDE.md')).isSymbolicLink()).toBe(true)
  expect(read('AGENTS.md').match(/## Keeping PLAN.md/g)).toHaveLength(1)
})

test.each([
  ['.claude/settings.local.json', '{"hooks": '],
  ['.claude', 'a file'],
  ['AGENTS.md/inside', ''],
  ['AGENTS.md', Buffer.from('\ufeffhello', 'utf16le')],
])('init writes nothing when %s is in the way', (name, content) => {
  const { run, write, home } = repository()
  write(name, content)
  const before = readdirSync(home, { recursive: true })
  expect(run('init')).toMatchObject({ status: 1, stderr: expect.stringContaining(name.split('/')[0]) })
  expect(readdirSync(home, { recursive: true })).toEqual(before)
})

test('init --hooks-only does only that, and hooks uninstall takes it back from any folder', () => {
  const { run, runWith, dir, json } = repository()
  run('init', '--hooks-only')
  expect(readdirSync(dir).sort()).toEqual(['.claude', '.git'])
  expect(json('hooks', 'status')).toMatchObject([{ client: 'claude', scope: 'project', active: true }])
  expect(runWith({}, 'hooks', 'uninstall').status).toBe(0)
  expect(readdirSync(dir)).toEqual(['.git'])
})

test('init wires another client only where that one is installed', () => {
  const { run, dir, home } = repository()
  mkdirSync(join(home, '.qoder'))
  run('init', '--hooks-only')
  expect(readdirSync(dir).sort()).toEqual(['.claude', '.git', '.qoder'])
})

test('a plan saved in another encoding is read, with a warning at each line that suffers', () => {
  const { write, json, dir } = repository()
  write('PLAN.md', Buffer.from('## Menu {#menu}\nfiles: [caf\xe9]\n', 'latin1'))
  const warnings = [{ line: 2, message: expect.stringContaining('UTF-8') }]
  expect(json('plan', dir)).toMatchObject({ components: [{ id: 'menu' }], warnings })
})
