// What a user pastes or loads into PowerShell.
import { chmodSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commandLine, quotePosix, quotePowerShell } from '../../../src/model/shell.ts'
import { AWKWARD } from '../../support/awkward.js'
import { ID, typed } from '../../support/claude.js'
import { CLI } from '../../support/perch.js'
import { jsonLines } from '../../support/sessions.js'
import { createPowerShell } from '../support/powershell.js'

const linesOf = (output) =>
  output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

function install(sandbox, name, ...argv) {
  chmodSync(sandbox.write(`bin/${name}`, `#!/bin/sh\nexec ${argv.map(quotePosix).join(' ')} "$@"\n`), 0o755)
  sandbox.env.PATH = [join(sandbox.home, 'bin'), process.env.PATH].join(delimiter)
}

test('any quoted text is that text', () => {
  const unit = fc.constantFrom(...'\'"`$(){}@#;&|\\ \n\r\t\x1b\x85‘’‚‛“”„–—a猫🐈\u2028\u202e')
  const texts = [...Object.values(AWKWARD), ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 })]
  const show = 'function show($text) { [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($text)) }'
  const printed = createPowerShell().powerShell(
    [show, ...texts.map((text) => `show ${quotePowerShell(text)}`)].join('\n'),
  )
  const lines = printed.split('\n').slice(0, -1)
  expect(lines.map((line) => Buffer.from(line, 'base64').toString())).toEqual(texts)
})

// Legacy is the way of Windows PowerShell.
test.each(['Legacy', 'Standard'])('a resume command starts the client as it was, with %s arguments', (passing) => {
  const sandbox = createPowerShell()
  const report = 'console.log(JSON.stringify([process.cwd(), process.env.ROOT ?? null, ...process.argv.slice(2)]))'
  install(sandbox, 'client', process.execPath, sandbox.write('client.cjs', report))
  const args = [
    '--resume',
    ID,
    '--add-dir',
    'C:\\my [dir]',
    '--allow',
    'Bash(git log:*),$x `y` ‘z’ @a',
    '-c',
    'a.b=c',
    '--x=',
  ]
  const launches = Object.values(AWKWARD).map((text, index) => ({
    // Here too, PowerShell takes a backslash for a separator.
    cwd: join(sandbox.home, `[${index}] ${text.replaceAll('\\', '')}`),
    argv: [index % 2 ? 'client' : join(sandbox.home, 'bin/client'), ...args],
    variables: { ROOT: text },
  }))
  for (const { cwd } of launches) mkdirSync(cwd)
  const gone = commandLine({ ...launches[0], cwd: join(sandbox.home, 'gone') }, 'win32')
  const script = [
    `$PSNativeCommandArgumentPassing = '${passing}'`,
    ...launches.map((launch) => commandLine(launch, 'win32')),
    `& { ${gone} } 2>$null`,
    'Set-Location ~; client',
  ]
  expect(linesOf(sandbox.powerShell(script.join('\n')))).toEqual([
    ...launches.map(({ cwd, variables }) => [cwd, variables.ROOT, ...args]),
    [sandbox.home, null],
  ])
})

const LOAD = 'perch shell powershell | Out-String | Invoke-Expression'

test('Tab completes commands, options, values and branches, whatever the code page', () => {
  const sandbox = createPowerShell()
  install(sandbox, 'perch', process.execPath, CLI)
  sandbox.write(`.claude/projects/shop/${ID}.jsonl`, jsonLines([{ ...typed('Hello'), gitBranch: 'fix/café-猫' }]))
  sandbox.json('find')
  const offers = {
    'perch sta': ['start', 'status'],
    'perch find --bra': ['--branch'],
    'perch find --client cod': ['codex'],
    'perch hooks ': ['install', 'status', 'uninstall'],
    'perch shell p': ['powershell'],
    'perch find --branch fix': ['fix/café-猫'],
  }
  const script = `[Console]::OutputEncoding = [Text.Encoding]::GetEncoding(437)
${LOAD}
foreach ($line in ${Object.keys(offers).map(quotePowerShell).join()}) {
  $offers = (TabExpansion2 $line $line.Length).CompletionMatches.CompletionText | Sort-Object
  ConvertTo-Json @($offers) -Compress -EscapeHandling EscapeNonAscii
}`
  expect(linesOf(sandbox.powerShell(script))).toEqual(Object.values(offers))
})

test('the perch function passes on words, input and the exit status, and goes to the folder that was picked', () => {
  const sandbox = createPowerShell()
  const folder = join(sandbox.home, "it's [a] $café 猫")
  mkdirSync(folder)
  const picker = `const { readFileSync, writeFileSync } = require('node:fs')
const { PERCH_CD_FILE } = process.env
if (PERCH_CD_FILE) writeFileSync(PERCH_CD_FILE, ${JSON.stringify(folder)})
else console.log(JSON.stringify([...process.argv.slice(2), readFileSync(0, 'utf8')]))
process.exitCode = 3`
  install(sandbox, 'perch', process.execPath, sandbox.write('picker.cjs', picker))
  const script = `${sandbox.run('shell', 'powershell').stdout}
perch find 'a b' --limit 5 -n --client=claude
'piped' | perch hook
$LASTEXITCODE
perch
ConvertTo-Json "$PWD", "$env:PERCH_CD_FILE" -Compress`
  expect(linesOf(sandbox.powerShell(script))).toEqual([
    ['find', 'a b', '--limit', '5', '-n', '--client=claude', ''],
    ['hook', 'piped\n'],
    3,
    [folder, ''],
  ])
})
