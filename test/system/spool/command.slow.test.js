import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hookCommand, isPerchHook, pluginPrelude, prepareSpool } from '../../../src/system/spool/command.ts'
import { ROWS, SLOTS } from '../../../src/system/spool/folder.ts'
import { payloadOf } from '../../support/hooks.js'
import { createSandbox } from '../../support/perch.js'

const SILENT = { status: 0, stdout: '', stderr: '', error: undefined }
const prompt = (text) => payloadOf('UserPromptSubmit', { prompt: text })

function installed() {
  const sandbox = createSandbox()
  const data = join(sandbox.home, `it's $HOME "a" \\ 데이터`)
  sandbox.env.PERCH_HOME = data
  const env = { home: sandbox.home, platform: 'linux', variables: sandbox.env }
  prepareSpool(env)
  const command = hookCommand(env, 'claude')
  function fire(payload, { shell = 'sh', before = '' } = {}) {
    const options = {
      input: JSON.stringify(payload),
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: sandbox.home },
    }
    const { status, stdout, stderr, error } = spawnSync(shell, ['-c', before + command], options)
    return { status, stdout, stderr, error }
  }
  return { sandbox, data, spool: join(data, 'spool'), command, fire }
}

describe('the installed hook', () => {
  test.each(['sh', 'bash'])('under %s, delivers its events in order, and names the process that ran it', (shell) => {
    const { sandbox, spool, fire } = installed()
    const prompts = Array.from({ length: 30 }, (_, index) => `prompt ${index} 한글`)
    for (const text of prompts) expect(fire(prompt(text), { shell })).toEqual(SILENT)
    expect(fs.statSync(join(spool, fs.readdirSync(spool)[0])).mode & 0o777).toBe(0o600)
    expect(sandbox.json('status').sessions).toMatchObject([{ state: 'working', pid: process.pid }])
    expect(sandbox.json('show', 'hooked-1').prompts).toEqual(prompts)
    expect(fs.readdirSync(spool)).toEqual([])
  })

  test('loses nothing when many run at once', async () => {
    const { sandbox, command } = installed()
    const runs = Array.from({ length: 40 }, (_, index) => {
      const child = spawn('sh', ['-c', command], { env: { HOME: sandbox.home } })
      child.stdin.end(JSON.stringify({ ...prompt('hello'), session_id: `s${index}` }))
      return once(child, 'exit')
    })
    await Promise.all(runs)
    expect(sandbox.json('find', '--limit', '100')).toHaveLength(40)
  })

  test.each([
    ['its data folder is removed', ({ data }) => fs.rmSync(data, { recursive: true })],
    ['the spool is a file', ({ spool }) => [fs.rmdirSync(spool), fs.writeFileSync(spool, '')]],
    ['the script is damaged', ({ data }) => fs.writeFileSync(join(data, 'perch-hook.sh'), 'echo x; if (')],
    ['no byte can be written', () => ({ before: 'ulimit -f 0; ' })],
  ])('is silent, reads all of its input and exits 0 when %s', (_, damage) => {
    const setup = installed()
    expect(setup.fire(prompt('x'.repeat(3_000_000)), damage(setup))).toEqual(SILENT)
    expect(setup.sandbox.json('find')).toEqual([])
  })

  test('adds nothing to a full spool, and doctor says so', () => {
    const { sandbox, spool, fire } = installed()
    const seed = sandbox.write('seed', '')
    for (let name = 0; name < ROWS * SLOTS; name++)
      fs.linkSync(seed, join(spool, `${name % ROWS}-${Math.floor(name / ROWS)}.json`))
    expect(fire(prompt('hello'))).toEqual(SILENT)
    expect(fs.readdirSync(spool)).toHaveLength(ROWS * SLOTS)
    fs.rmSync(spool, { recursive: true })
    expect(sandbox.run('doctor').stdout).toContain('the spool was full')
  })

  test('a payload past the limit still ends its call and names its file', async () => {
    const { sandbox, fire } = installed()
    const call = { tool_name: 'Write', tool_input: { file_path: '/a/big.txt', content: '"é\n'.repeat(900_000) } }
    for (const event of ['PreToolUse', 'PermissionRequest', 'PostToolUse'])
      fire(payloadOf(event, { ...call, tool_use_id: 't1' }))
    expect(sandbox.json('show', 'hooked-1')).toMatchObject({ state: 'working', filesWritten: ['/a/big.txt'] })
    expect(sandbox.json('doctor').spool.findings).toEqual([])
  })

  test('is recognised in each of its forms, and nothing else is', () => {
    const windows = { home: 'C:\\Users\\A B', platform: 'win32', variables: {} }
    const forms = ['sh', 'powershell', 'cmd'].map((windowsShell) => hookCommand(windows, 'claude', { windowsShell }))
    expect([installed().command, ...forms].map(isPerchHook)).toEqual([true, true, true, true])
    expect(['perch status', 'sh ~/my-perch-hook.sh', undefined].some(isPerchHook)).toBe(false)
  })
})

test("a plugin's burst of events arrives in order, and its session ends with its process", () => {
  const { sandbox, spool } = installed()
  const prompts = Array.from({ length: 50 }, (_, index) => `prompt ${index}`)
  const plugin = sandbox.write(
    'plugin.mjs',
    `${pluginPrelude(spool, 'claude')}\n${JSON.stringify(prompts.map(prompt))}.forEach(spool)`,
  )
  expect(spawnSync(process.execPath, [plugin]).status).toBe(0)
  expect(sandbox.json('show', 'hooked-1')).toMatchObject({ prompts, state: 'ended', detail: 'unfinished' })
})

describe('perch hook', () => {
  test.each([
    [[], ''],
    [[], '{"cut": '],
    [[], '[1]'],
    [[], Buffer.from([0xff, 0, 0xfe])],
    [['nobody'], '{}'],
    [['--wrong'], '{}'],
    [['claude', 'more'], '{}'],
  ])('prints nothing and exits 0 for %j and %j', (args, input) => {
    expect(createSandbox().runWith({ input }, 'hook', ...args)).toMatchObject({ status: 0, stdout: '', stderr: '' })
  })

  test('is as quiet with no usable folder', () => {
    const sandbox = createSandbox()
    for (const env of [{ PERCH_HOME: join(sandbox.write('file', ''), 'below') }, { HOME: 'relative' }]) {
      expect(sandbox.runWith({ input: '{}', env }, 'hook')).toMatchObject({ status: 0, stdout: '', stderr: '' })
    }
  })

  test("takes Claude Code's payload, or the named client's, also with a BOM and indented", () => {
    const sandbox = createSandbox()
    sandbox.runWith({ input: `\ufeff${JSON.stringify(prompt('one'), null, 2).replaceAll('\n', '\r\n')}` }, 'hook')
    sandbox.runWith({ input: JSON.stringify(prompt('two')) }, 'hook', 'codex')
    expect(sandbox.json('status').sessions).toMatchObject([
      { client: 'codex', title: 'two', state: 'working', pid: null },
      { client: 'claude', title: 'one', state: 'working', pid: null },
    ])
  })
})
