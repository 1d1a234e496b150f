// Each awkward text through the real programs that read what perch writes.
import { execFileSync } from 'node:child_process'
import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { loginItem } from '../../src/daemon/autostart.ts'
import { commandLine } from '../../src/model/shell.ts'
import { openFiles } from '../../src/system/processes/open-files.ts'
import { AWKWARD } from '../support/awkward.js'
import { eventually } from '../support/board.js'
import { createSandbox } from '../support/perch.js'
import { shellPane } from '../support/shell-pane.js'

const TEXTS = Object.values(AWKWARD)

/** `agent` notes its folder, its argument and a variable. */
function withAgent() {
  const sandbox = createSandbox()
  const notes = sandbox.write('notes', '')
  const agent = sandbox.write('bin/agent', `#!/bin/sh\nprintf '%s\\0' "$PWD" "$1" "$ROOT" >>${notes}\n`)
  chmodSync(agent, 0o755)
  return { sandbox, agent, noted: () => readFileSync(notes, 'utf8').split('\0').slice(0, -1) }
}

test.each(['bash', 'zsh', 'fish'])('a printed command, typed into %s, gives each text back', async (shell) => {
  const { sandbox, noted } = withAgent()
  const pane = shellPane(sandbox, shell)
  pane.run('echo $HOME/ready')
  await pane.shows(`${sandbox.home}/ready`)
  for (const text of TEXTS) {
    const cwd = join(sandbox.home, text)
    mkdirSync(cwd)
    pane.run(commandLine({ cwd, argv: ['agent', text], variables: { ROOT: `${cwd}/root` } }, 'linux'))
    await eventually(() => noted().slice(-3)).toEqual([cwd, text, `${cwd}/root`])
  }
  expect(readdirSync(sandbox.home, { recursive: true }).filter((path) => /(^|\/)ran$/.test(path))).toEqual([])
})

test('a login item gives each text back', async () => {
  const { sandbox, agent, noted } = withAgent()
  const { file, text: entry } = loginItem({ home: sandbox.home, platform: 'linux', variables: {} })
  // Control characters are refused before an item is written.
  const text = TEXTS.join('').replace(/\p{Cc}/gu, '')
  sandbox.write(file, entry([agent, text], { ROOT: text }))
  execFileSync('gio', ['launch', file], { cwd: sandbox.home, env: { ...sandbox.env, LANG: 'C.UTF-8' } })
  await eventually(noted).toEqual([sandbox.home, text, text])
})

test("lsof's names, which macOS depends on, are read back", () => {
  const { write } = createSandbox()
  const paths = [AWKWARD.quotes, AWKWARD['line breaks'], AWKWARD['wide characters']].map((name) => write(name, ''))
  for (const descriptor of paths.map((path) => openSync(path))) onTestFinished(() => closeSync(descriptor))
  expect(openFiles(process.pid, 'darwin')).toEqual(expect.arrayContaining(paths))
})
