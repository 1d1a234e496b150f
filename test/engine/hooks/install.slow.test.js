import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { OWN_FILE_MARK } from '../../../src/clients/wiring.ts'
import { hooksInstalled } from '../../../src/engine/hooks/install.ts'
import { installEdit, uninstallEdit } from '../../../src/engine/hooks/targets.ts'
import { editFiles } from '../../../src/system/user-file.ts'
import { createSandbox } from '../../support/perch.js'

const SETTINGS = '.claude/settings.json'
const ORIGINAL = '{\r\n\t"model": "opus", // mine\r\n}'

/** `programs` maps a path to what it prints for --version. */
function machine(programs = {}) {
  const sandbox = createSandbox()
  sandbox.env.PATH = ['bin', 'bin2'].map((folder) => join(sandbox.home, folder)).join(':')
  const setVersion = (path, version) => fs.chmodSync(sandbox.write(path, `#!/bin/sh\necho '${version}'\n`), 0o755)
  for (const [path, version] of Object.entries(programs)) setVersion(path, version)
  return {
    ...sandbox,
    setVersion,
    environment: { home: sandbox.home, platform: process.platform, variables: sandbox.env },
    read: (path) => fs.readFileSync(join(sandbox.home, path), 'utf8'),
  }
}

test('install backs up first and keeps the mode; uninstall gives the file back', () => {
  const { write, json, read } = machine()
  const file = write(SETTINGS, ORIGINAL)
  fs.chmodSync(file, 0o640)
  const [report, ...others] = json('hooks', 'install')
  expect([report, others]).toMatchObject([{ client: 'claude', installed: true, active: true, changed: true }, []])
  expect(fs.readFileSync(report.backup, 'utf8')).toBe(ORIGINAL)
  expect(fs.statSync(report.backup).mode & 0o777).toBe(0o600)
  const { ino, mtimeMs } = fs.statSync(file)
  expect(json('hooks', 'install')).toMatchObject([{ changed: false }])
  expect(fs.statSync(file)).toMatchObject({ ino, mtimeMs })
  expect(json('hooks', 'uninstall')).toMatchObject([{ changed: true, installed: false }])
  expect([read(SETTINGS), fs.statSync(file).mode & 0o777]).toEqual([ORIGINAL, 0o640])
})

test('a file and a folder that install made are removed again', () => {
  const { run, home } = machine()
  expect(run('hooks', 'install', 'claude', 'codex').status).toBe(0)
  expect(fs.readdirSync(home).sort()).toEqual(['.claude', '.codex', 'perch-data'])
  run('hooks', 'uninstall')
  expect(fs.readdirSync(home)).toEqual(['perch-data'])
})

test.each([
  ['a symlink', fs.symlinkSync, ORIGINAL],
  ['a symlink to nothing yet', fs.symlinkSync, undefined],
  ['a hard link', fs.linkSync, ORIGINAL],
])('%s into dotfiles stays one', (_, link, content) => {
  const { write, run, read, home } = machine()
  const target = content ? write('dotfiles/claude.json', content) : join(home, 'dotfiles/claude.json')
  fs.mkdirSync(join(home, '.claude'))
  link(target, join(home, SETTINGS))
  const { ino } = fs.lstatSync(join(home, SETTINGS))
  run('hooks', 'install')
  expect(read(target.slice(home.length))).toContain('perch-hook')
  run('hooks', 'uninstall')
  expect(fs.lstatSync(join(home, SETTINGS)).ino).toBe(ino)
  expect(fs.existsSync(target) ? read(SETTINGS) : undefined).toBe(content)
})

test.each([
  ['{\n"a": 1\n"b": 2}', /not valid JSON \(line 3: comma expected\)/],
  ['[]', /does not hold a JSON object/],
  ['{"hooks": []}', /"hooks" is not an object/],
  ['{"hooks": {"Stop": {}}}', /"hooks.Stop" is not a list/],
  ['{"hooks": {"Stop": [{"hooks": "x"}]}}', /"hooks.Stop" holds something/],
  ['{"hooks": {}, "hooks": {}}', /"hooks" twice/],
  [Buffer.from('{"a": "caf\xe9"}', 'latin1'), /utf-8/i],
])('%s is left untouched, with its cause, and stops no other client', (content, cause) => {
  const { write, run, read } = machine()
  const file = write(SETTINGS, content)
  const { status, stderr } = run('hooks', 'install', 'claude', 'codex')
  expect([status, stderr]).toEqual([1, expect.stringMatching(cause)])
  expect(stderr).toContain(file)
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content))
  expect(read('.codex/hooks.json')).toContain('perch-hook')
})

test.each([
  [{}, ['PermissionRequest']],
  [{ 'bin/claude': '2.0.9 (Claude Code)' }, []],
  [{ 'bin/claude': '2.1.358 (Claude Code)' }, ['PermissionRequest', 'StopFailure']],
  [{ 'bin/claude': '2.1.358', 'bin2/claude': '2.0.76' }, ['PermissionRequest']],
])('with %j, only events that every copy accepts are registered', (programs, newer) => {
  const { run, read } = machine(programs)
  run('hooks', 'install', 'claude')
  const { hooks } = JSON.parse(read(SETTINGS))
  expect(['Stop', 'PermissionRequest', 'StopFailure', 'Interrupt'].filter((name) => hooks[name])).toEqual([
    'Stop',
    ...newer,
  ])
})

test('status follows the file, the version and the data folder as they are now', async () => {
  const { json, write, setVersion, read, env, environment, home } = machine({ 'bin/claude': '2.1.358' })
  json('hooks', 'install')
  expect(await hooksInstalled(environment, home)).toBe(true)
  setVersion('bin/claude', '2.0.76')
  expect(json('hooks', 'status')).toMatchObject([{ installed: true, outdated: true }])
  expect(json('hooks', 'install')).toMatchObject([{ changed: true, outdated: false }])
  expect(read(SETTINGS)).not.toContain('StopFailure')
  fs.rmSync(env.PERCH_HOME, { recursive: true })
  expect(json('hooks', 'status')).toMatchObject([{ installed: true, active: false }])
  write(SETTINGS, '{}')
  expect(json('hooks', 'status')).toMatchObject([{ installed: false }])
  expect(await hooksInstalled(environment, home)).toBe(false)
})

test('an old Codex is active once its feature is on', () => {
  const { json, write } = machine({ 'bin/codex': 'codex-cli 0.118.0' })
  expect(json('hooks', 'install')).toMatchObject([
    { active: false, advice: expect.stringContaining('codex_hooks = true') },
  ])
  write('.codex/config.toml', '[features]\ncodex_hooks = true\n')
  expect(json('hooks', 'status')).toMatchObject([{ active: true }])
})

test('wrong words are wrong usage, and no client is a failure', () => {
  const { run } = machine()
  expect(
    [run('hooks'), run('hooks', 'add'), run('hooks', 'install', 'vim'), run('hooks', 'install')].map(
      ({ status }) => status,
    ),
  ).toEqual([2, 2, 2, 1])
})

test("a file that is wholly perch's is written and removed, and another's by that name is not touched", async () => {
  const { home, environment, write, read } = machine()
  const wiring = { kind: 'own', text: () => `// ${OWN_FILE_MARK}\n` }
  const target = { wiring, file: join(home, 'plugin.js'), setup: { env: environment } }
  expect(await editFiles([installEdit(target), uninstallEdit(target)])).toEqual(['created', 'removed'])
  write('plugin.js', 'mine')
  await expect(editFiles([installEdit(target)])).rejects.toThrow('perch did not write it')
  await editFiles([uninstallEdit(target)])
  expect(read('plugin.js')).toBe('mine')
})

test("another program's write during an edit is kept", async () => {
  const { write, read, home } = machine()
  const path = write('file', 'a')
  const rivals = ['b', 'c']
  const edit = {
    path,
    change: (before) => Buffer.from(`${before}+`),
    prepare: () => rivals[0] && write('file', rivals.shift()),
  }
  await editFiles([edit])
  expect([read('file'), fs.readdirSync(home)]).toEqual(['c+', ['file']])
  await expect(editFiles([{ ...edit, prepare: () => fs.appendFileSync(path, '.') }])).rejects.toThrow('keeps changing')
})

test.each(['', '{"a'])('a file caught half written as %j is read again', async (half) => {
  const { write, read } = machine()
  const path = write('file', half)
  const done = editFiles([
    { path, change: (before) => Buffer.from(JSON.stringify({ ...JSON.parse(`${before}` || '{}'), b: 2 })) },
  ])
  write('file', '{"a":1}')
  await done
  expect(read('file')).toBe('{"a":1,"b":2}')
})
