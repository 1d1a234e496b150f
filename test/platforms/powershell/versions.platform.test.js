// Windows has PowerShell 5.1 and C# 5, and neither runs here. So what perch gives them is checked for what they lack.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { root } from '../../../scripts/lib/checkout.mjs'
import { importSource } from '../../../scripts/lib/import-source.mjs'
import { commandLine } from '../../../src/model/shell.ts'
import { hookCommand, prepareSpool } from '../../../src/system/spool/command.ts'
import { compile, createPowerShell, sourceFiles } from '../support/powershell.js'

const sandbox = createPowerShell({ cleanUp: afterAll })
const source = (path) => readFileSync(join(root, 'src', path), 'utf8')
const checker = readFileSync(join(import.meta.dirname, '../support/lacking-in-5.1.ps1'), 'utf8')
const lackingIn = (scripts) => JSON.parse(sandbox.powerShell(checker, JSON.stringify(scripts)))

/** The value of each constant in src/ whose name the pattern captures, by file and name. */
async function constants(pattern) {
  const found = {}
  for (const path of sourceFiles(/\.ts$/)) {
    const text = source(path)
    const names = [...new Set([...text.matchAll(pattern)].map(([, name]) => name))]
    const unexported = names.filter((name) => !text.includes(`export const ${name} `))
    const module = names.length > 0 && (await importSource(path, unexported))
    for (const name of names) found[`${path} ${name}`] = module[name]
  }
  return found
}

test('the check notices what only PowerShell 7 has', () => {
  const newer = ['a && b', '$a ?? 1', '$a ? 1 : 2', '"`e"', 'a &', '$IsWindows', 'Join-Path a b c', 'Get-Error']
  newer.push('ConvertFrom-Json -AsHashtable', 'if (')
  const found = lackingIn(Object.fromEntries(newer.map((script) => [script, script])))
  expect(newer.filter((script) => found[script].length === 0)).toEqual([])
})

test('every script parses, is ASCII, and needs nothing that Windows PowerShell lacks', async () => {
  const env = { home: sandbox.home, platform: 'win32', variables: sandbox.env }
  prepareSpool(env)
  const started = await constants(/\bpowerShell\(([A-Z_]+)\b/g)
  expect(Object.keys(started).length).toBeGreaterThan(1)
  const scripts = {
    ...started,
    ...Object.fromEntries(sourceFiles(/\.ps1$/).map((path) => [path, source(path)])),
    hook: readFileSync(join(sandbox.env.PERCH_HOME, 'perch-hook.ps1'), 'utf8'),
    'hook command': hookCommand(env, 'claude', { windowsShell: 'powershell' }),
    shell: sandbox.run('shell', 'powershell').stdout,
    resume: commandLine({ cwd: 'C:\\a\nb', argv: ['C:\\b.exe', '--c', 'd e'], variables: { F: 'g' } }, 'win32'),
  }
  const names = Object.keys(scripts)
  expect(lackingIn(scripts)).toEqual(Object.fromEntries(names.map((name) => [name, []])))
  // It reads a file with no byte order mark, and a program's output, in a code page of the user's language.
  expect(names.filter((name) => !/^[\n -~]+$/.test(scripts[name]))).toEqual([])
})

test('all C# compiles as version 5 without a warning, and is ASCII', async () => {
  const inline = Object.values(await constants(/\bconst ([A-Z_]+) = `using System/g))
  const host = sourceFiles(/\.cs$/).map(source)
  for (const texts of [host, ...inline.map((text) => [text])]) {
    const files = texts.map((text, index) => sandbox.write(`${index}.cs`, text))
    compile(files, join(sandbox.home, 'out.dll'))
    expect(texts.join('')).toMatch(/^[\n -~]+$/)
  }
})
