import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'vitest'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'
import { shellPane } from '../../support/shell-pane.js'

const FOLDER = `it's a "$(folder)" 폴더*`

describe.each([
  ['bash', 'eval "$(perch shell bash)"', '$?'],
  ['zsh', 'eval "$(perch shell zsh)"', '$?'],
  ['fish', 'perch shell fish | source', '$status'],
])('in %s', (shell, setUp, status) => {
  async function ready(hasAgent = false) {
    const sandbox = createSandbox()
    mkdirSync(join(sandbox.home, FOLDER))
    mkdirSync(join(sandbox.home, 'website'))
    sandbox.write('notes.txt', '')
    if (hasAgent) agentIn(sandbox, 'walrus-pool')
    addClaude(sandbox, { cwd: join(sandbox.home, FOLDER) })
    const pane = shellPane(sandbox, shell)
    pane.run(`${setUp}; echo "loaded ${status}"`)
    await pane.shows('loaded 0')
    return pane
  }

  test('Tab completes commands, options and their values', async () => {
    const pane = await ready(true)
    for (const [typed, completed] of [
      ['doc', 'doctor'],
      ['--vers', '--version'],
      ['find --si', 'find --since'],
      ['find cart --sort ti', 'find cart --sort time'],
      ['find --until yes', 'find --until yesterday'],
      ['find --branch ma', 'find --branch main'],
      ['find --client code', 'find --client codex'],
      ['find --file not', 'find --file notes.txt'],
      ['hooks unin', 'hooks uninstall'],
      ['hooks install cla', 'hooks install claude'],
      ['jump walr', 'jump walrus-pool'],
      ['plan web', 'plan website/'],
    ]) {
      pane.type(`perch ${typed}\t`)
      await pane.shows(`perch ${completed}`)
      pane.press('C-u')
    }
  })

  test("the picker's cd changes the shell's folder, whatever it is called", async () => {
    const pane = await ready()
    pane.run('perch; echo "now in $PWD"')
    await pane.shows('1/1')
    pane.press('C-g')
    await pane.shows(`/${FOLDER}`)
    await pane.shows(/now in \/.*폴더\*/)
  })

  test('the wrapper passes on arguments and the exit status, and a client does not inherit its file', async () => {
    const pane = await ready()
    pane.run(`perch 'no such'; echo "status ${status}"`)
    await pane.shows(/no command "no such".*status 2/s)
    pane.run('perch')
    await pane.shows('1/1')
    pane.press('Enter')
    await pane.shows(/claude --resume .*폴더\* *(\n|$)/)
  })
})
