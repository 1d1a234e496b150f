import { appendFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { AT } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, claudeText, DAY } from '../../support/sessions.js'
import { running, shellPane } from '../../support/shell-pane.js'

function home() {
  const sandbox = createSandbox()
  const folder = (name) => {
    mkdirSync(join(sandbox.home, name), { recursive: true })
    return join(sandbox.home, name)
  }
  const answer = Array.from({ length: 90 }, (_, at) => (at === 60 ? 'It was the rounding.' : `step ${at}`)).join('\n')
  const cart = addClaude(sandbox, { prompt: 'Fix the cart', answer, cwd: folder('shop'), at: AT - DAY })
  addClaude(sandbox, { prompt: '결제 오류를 고쳐줘', cwd: folder('pay'), at: AT - 2 * DAY })
  addCodex(sandbox, { prompt: 'Add a feed', cwd: folder('blog') })
  return { sandbox, cart, pane: shellPane(sandbox) }
}

async function picker(command = 'perch') {
  const made = home()
  made.pane.run(command)
  await made.pane.shows('1/3')
  return made
}

test('typing filters, the preview shows the match, and Enter hands the terminal to the client in its folder', async () => {
  const { pane, cart } = await picker()
  pane.type('rounding')
  await pane.shows(/1\/1.*▌.*Fix the cart.*step 59\s+› +It was the rounding/s)
  pane.press('Enter')
  await pane.shows(`claude --resume ${cart.id} in shop`)
  pane.run('every key')
  await pane.shows('heard every key')
})

test('Enter typed ahead acts on the results of the whole query, in Korean too', async () => {
  const { pane } = await picker()
  pane.run('오류')
  await pane.shows(/claude --resume \S+ in pay/)
})

test('sorted by client, a long list keeps its order down to the last row', async () => {
  const { sandbox, pane } = home()
  for (let days = 3; days < 43; days++) addClaude(sandbox, { prompt: `Add chore ${days}`, at: AT - days * DAY })
  pane.run('perch')
  await pane.shows(/1\/43.*\n▌[^\n]*Add a feed/)
  pane.press('C-s')
  pane.press('C-s')
  await pane.shows(/1\/43 · by client.*\n▌[^\n]*Fix the cart/)
  for (let row = 1; row < 43; row++) pane.press('Down')
  await pane.shows(/43\/43.*Add chore 42 *\n▌[^\n]*codex[^\n]*Add a feed/s)
  pane.type('add')
  await pane.shows(/1\/41 · by client.*\n▌[^\n]*Add chore/)
})

test('open sessions are on top, follow their state, and can be dismissed', async () => {
  const { sandbox, pane } = await picker()
  const agent = agentIn(sandbox, 'api')
  await pane.shows(/1\/4.*\n▌ \[\d\] ● working.*Work on api/)
  agent.ask('npm publish')
  await pane.shows(/▌ \[\d\] ! waiting.*wants +Bash: npm publish/s)
  agent.approve()
  agent.finish()
  await pane.shows(/▌ \[\d\] ✓ done/)
  pane.press('C-x')
  await pane.shows(/▌ \[\d\] ○ idle/)
})

test('Enter on an open session jumps to its pane, and starts no second copy', async () => {
  const { sandbox, pane } = await picker()
  const other = pane.server.pane('new-window', { args: ['-t', pane.tmux('display', '-p', '#{session_id}')] })
  agentIn(sandbox, 'api', other.pid)
  await pane.shows('enter jump')
  pane.press('Enter')
  await expect
    .poll(() => pane.server.tmux('display', '-p', '-t', other.id, '#{window_active}'), { timeout: 30_000 })
    .toBe('1')
  await pane.lacks('claude --resume')
})

test('the keys narrow by client, project and title', async () => {
  const { pane } = await picker('cd shop; perch')
  pane.press('C-f')
  await pane.shows('1/2 · claude')
  pane.press('C-r')
  await pane.shows(/1\/1 · claude · in shop.*\n▌.*Fix the cart/)
  pane.type('rounding')
  pane.press('C-t')
  await pane.shows(/titles only.*No session matches/s)
})

test('letters find a title, and filters come from flags or are typed', async () => {
  const { sandbox, pane } = home()
  addClaude(sandbox, { title: 'Fix thumbnail cropping', branch: 'images' })
  pane.run('perch --without feed')
  await pane.shows(/❯ --without feed *\n +1\/3/)
  pane.type('shop thcrop')
  await pane.shows(/▌.*Fix thumbnail cropping/)
  pane.press('C-u')
  pane.type('--branch images --since soon')
  await pane.shows('--since cannot be "soon"')
  pane.press('C-w')
  await pane.shows(/1\/1 · --since takes.*▌.*Fix thumbnail cropping/s)
})

test('the preview follows a session that is not open, and Enter says what is left once its transcript is gone', async () => {
  const { pane, cart } = await picker()
  pane.type('cart')
  pane.press('Tab', 'End')
  await pane.shows(/find ❯.*step 89/s)
  appendFileSync(cart.path, claudeText({ id: cart.id, prompt: 'And the tax', answer: 'Tax is done.' }))
  await pane.shows('Tax is done.')
  pane.press('Escape')
  rmSync(cart.path)
  await pane.shows(/▌.*(transcript )?gone +Fix the cart/)
  pane.press('Enter')
  await pane.shows(/This session cannot be resumed.*--format/s)
})

test('a long history is read as the selection moves into it', async () => {
  const { sandbox, pane } = home()
  for (let age = 3; age < 100; age++) addClaude(sandbox, { prompt: `Task ${age}`, at: AT - age * DAY })
  pane.run('perch')
  await pane.shows('1/100')
  pane.press(...Array(12).fill('NPage'))
  await pane.shows(/100\/100.*▌.*Task 99/s)
})

test('hidden sessions are listed only with --all', async () => {
  const { sandbox, pane } = home()
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ client: 'codex' }] }))
  sandbox.json('index')
  pane.run('perch; perch --all')
  await pane.shows('1/2')
  pane.press('Escape')
  await pane.shows(/1\/3.*Add a feed/s)
})

test('a click, a paste, a resize and copying work', async () => {
  const { pane, cart } = await picker()
  pane.type('\x1b[<0;30;5M\x1b[<0;30;5m')
  await pane.shows(/▌.*결제/)
  pane.server.tmux('set-buffer', 'fix\ncart\n')
  pane.tmux('paste-buffer', '-p')
  await pane.shows(/❯ fix cart.*1\/1/s)
  pane.tmux('resize-window', '-x', '160', '-y', '30')
  await pane.shows(/▌.*Fix the cart.*│ +Fix the cart/)
  pane.press('C-y')
  await expect
    .poll(() => pane.server.tmux('show-buffer'), { timeout: 30_000 })
    .toMatch(new RegExp(`^cd .*shop.*${cart.id}`))
})

test('a new session starts in the folder of the selected one', async () => {
  const { pane } = await picker()
  pane.press('C-o')
  await pane.shows(/new session in ~\/blog.*▌ Codex/s)
  pane.press('Enter')
  await pane.shows('codex  in blog')
})

test('when the folder is gone, another is offered', async () => {
  const { sandbox, pane } = await picker('cd pay; perch')
  rmSync(join(sandbox.home, 'shop'), { recursive: true })
  pane.run('cart')
  await pane.shows(/~\/shop, is gone.*▌ ~\/pay/s)
  pane.press('Enter')
  await pane.shows(/claude --resume \S+ in pay/)
})

test('it searches while an index holds the store, and shows the rest afterwards', async () => {
  const { sandbox, pane } = home()
  sandbox.json('index')
  addClaude(sandbox, { prompt: 'Another cart' })
  const indexer = new DatabaseSync(join(sandbox.env.PERCH_HOME, 'perch.db'))
  onTestFinished(() => indexer.close())
  indexer.exec('BEGIN IMMEDIATE')
  pane.run('perch')
  await pane.shows('1/3')
  pane.type('cart')
  await pane.shows('1/1')
  indexer.exec('COMMIT')
  await pane.shows(/1\/2 ─/)
})

test.each([
  ['Esc', 0, (pane) => pane.press('Escape')],
  ['Ctrl-C', 0, (pane) => pane.press('C-c')],
  ['a signal', 143, (_, pid) => process.kill(pid)],
  ['a crash', 1, (_, pid) => process.kill(pid, 'SIGUSR2')],
])('after %s the terminal is as it was, and nothing is left running', async (_, status, end) => {
  const { sandbox, pane } = home()
  sandbox.write('crash.cjs', "process.on('SIGUSR2', () => { throw new Error('planted') })")
  sandbox.write(
    'try',
    'was=$(stty -g); NODE_OPTIONS="-r ./crash.cjs" perch; echo "status $?"; [ $was = $(stty -g) ] && echo same modes',
  )
  pane.run('sh try')
  await pane.shows('1/3')
  const [pid] = running('--ppid', running('--ppid', pane.pid)[0])
  const [watcher] = running('--ppid', pid)
  expect(watcher).toBeDefined()
  end(pane, pid)
  await pane.shows(new RegExp(`sh try.*${status === 1 ? 'perch: planted.*' : ''}status ${status}\\s+same modes`, 's'))
  expect(pane.tmux('display', '-p', '#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{wrap_flag}')).toBe('0 0 1 1')
  await expect.poll(() => running('-p', watcher), { timeout: 30_000 }).toEqual([])
})

test('Ctrl-Z gives the shell back, and fg the picker', async () => {
  const { pane } = await picker()
  pane.press('C-z')
  await pane.shows('Stopped')
  pane.run('fg')
  await pane.shows('1/3')
  pane.type('cart')
  await pane.shows('1/1')
})

test('cd without the wrapper says how to get it, and a pipe gets the status', async () => {
  const { pane } = await picker('perch; perch | cat')
  pane.press('C-g')
  await pane.shows('perch shell')
  pane.press('Escape')
  await pane.shows('No open sessions')
})
