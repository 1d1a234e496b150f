// How programs are started on Windows, worked out from files such as npm leaves there.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wiring } from '../../../src/clients/claude/wiring.ts'
import { resumeLaunch } from '../../../src/engine/sessions/record.ts'
import { startOf } from '../../../src/system/programs/installed.ts'
import { createSandbox } from '../../support/perch.js'

function windowsWith(files) {
  const { home, write } = createSandbox()
  for (const [name, text] of Object.entries(files)) write(name, text)
  return { home, platform: 'win32', variables: { PATH: home, PSModulePath: 'of version 7', Lib: 'C:\\gone' } }
}

test.each([
  ['npm', '"%_prog%"  "%dp0%\\lib\\agent" %*', [process.execPath, 'lib/agent']],
  ['pnpm', '"%~dp0\\node.exe"  "%~dp0\\lib\\agent" %*', [process.execPath, 'lib/agent']],
  ['npm, for a native program,', '"%dp0%\\lib\\agent.exe"   %*', ['lib/agent.exe']],
])('the wrapper that %s wrote is bypassed', (_, wrapper, start) => {
  const env = windowsWith({ 'agent.cmd': wrapper, 'lib/agent': '#!/usr/bin/env node\n', 'lib/agent.exe': 'MZ' })
  const { program, args } = startOf(['agent', '{"a":"b & c"}'], env)
  const paths = start.map((path) => (path.startsWith('lib') ? join(env.home, path) : path))
  expect([program, ...args]).toEqual([...paths, '{"a":"b & c"}'])
})

test('any other .cmd file goes through cmd, which is given nothing to act on', () => {
  const env = windowsWith({ 'code.cmd': '"%~dp0..\\Code.exe" "%~dp0..\\cli.js" %*', 'cmd.exe': '' })
  const { program, args, options } = startOf(['code', 'C:\\R&D\\%OS%\\'], env)
  expect([program, options.windowsVerbatimArguments]).toEqual([join(env.home, 'cmd.exe'), true])
  expect(args.at(-1)).toBe(`""${join(env.home, 'code.cmd')}" "C:\\R&D\\%%cd:~,%OS%%cd:~,%\\\\""`)
  expect(() => startOf(['code', 'a" & b'], env)).toThrow('cannot be given a quote')
})

test("Windows PowerShell is taken from the PATH, and inherits neither PowerShell 7's modules nor a compiler's libraries", () => {
  const env = windowsWith({ 'powershell.exe': '' })
  const { program, options } = startOf(['powershell.exe'], env)
  expect([program, options.env]).toEqual([join(env.home, 'powershell.exe'), { PATH: env.home }])
  expect(startOf(['agent'], env).options.env).toEqual(env.variables)
})

test('an id that a .cmd file would run gets no command', () => {
  const launchOf = (id) =>
    resumeLaunch(
      { client: 'codex', id, root: null, source: 'a.jsonl', run: null, options: null },
      { env: windowsWith({}) },
    )
  expect(['a1', 'a&b'].map(launchOf)).toMatchObject([{ argv: ['codex', 'resume', 'a1'] }, null])
})

test.each([
  [{ 'git.exe': '' }, { command: 'sh' }],
  [{}, { command: 'powershell', shell: 'powershell' }],
])("with %o on the PATH, Claude Code's hook is %o", (files, hook) => {
  const command = ({ windowsShell = 'sh' } = {}) => windowsShell
  const { Stop } = wiring.entries({ env: windowsWith(files), command, isAtLeast: () => true })
  expect(Stop.hooks).toEqual([{ type: 'command', timeout: 10, ...hook }])
})
