import { expect, test } from 'vitest'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { running, shellPane } from '../../support/shell-pane.js'

async function watching(command = 'perch status --watch') {
  const sandbox = createSandbox()
  const pane = shellPane(sandbox)
  const target = pane.server.pane('new-window', { args: ['-t', 'home'] })
  const shop = agentIn(sandbox, 'shop', target.pid)
  shop.ask('make')
  // So that it is [1].
  sandbox.run('status')
  const blog = agentIn(sandbox, 'blog')
  blog.finish('The feed is in.')
  pane.tmux('select-pane', '-T', 'mine')
  pane.run(command)
  await pane.shows('1 waiting · 1 done')
  const format = '#{pane_title} #{alternate_on} #{cursor_flag} #{mouse_any_flag} #{wrap_flag}'
  const terminal = () => expect.poll(() => pane.tmux('display', '-p', format), { timeout: 30_000 })
  return { sandbox, pane, target, shop, terminal }
}

const RESTORED = 'mine 0 1 0 1'

test('its keys snooze, review, dismiss, jump and clear, and each says what it did', async () => {
  const { sandbox, pane, target, terminal } = await watching()
  await terminal().toBe('(2) perch 1 0 1 0')
  pane.type('1s')
  await pane.shows(/1 done · 1 snoozed.*▌\[1\] z snoozed.*shop is snoozed until/s)
  // In the review, `d` is the diff, however soon it is typed.
  pane.type('2rdd')
  await pane.shows(/1 done.*says +The feed is in/s)
  pane.type('qd')
  await pane.shows(/1 idle · 1 snoozed.*Dismissed 1 session/s)
  await terminal().toMatch(/^perch 1/)
  pane.type('1\r')
  await pane.shows('Jumped to Claude Code in shop')
  expect(pane.server.tmux('display', '-p', '-t', 'home:', '#{pane_id}')).toBe(target.id)
  pane.type('2xy')
  await pane.shows('blog counts as ended')
  expect(sandbox.json('status').sessions).toMatchObject([{ project: 'shop' }])
  pane.type('q')
  await terminal().toBe(RESTORED)
})

test('it follows the sessions and the size of the pane, also across Ctrl-Z', async () => {
  const { pane, shop, terminal } = await watching()
  shop.approve()
  shop.fail('Claude AI usage limit reached')
  await pane.shows('1 failed (usage limit) · 1 done')
  pane.tmux('resize-window', '-x', '40', '-y', '20')
  await pane.shows(/shop\s+▌ +claude Work on shop/)
  pane.press('C-z')
  await pane.shows('Stopped')
  await terminal().toBe(RESTORED)
  pane.tmux('resize-window', '-x', '80', '-y', '20')
  pane.run('fg')
  await pane.shows(/claude +shop +Work on shop/)
  await terminal().toBe('(2) perch 1 0 1 0')
  process.kill(running('--ppid', pane.pid)[0], 'SIGTERM')
  await terminal().toBe(RESTORED)
})

test('with stdin not a terminal it only draws, and still gives the terminal back', async () => {
  const { pane, terminal } = await watching('perch status --watch </dev/null')
  await pane.lacks(/▌|\? help/)
  pane.press('C-z')
  await pane.shows('Stopped')
  await terminal().toBe(RESTORED)
  pane.run('fg')
  await terminal().toBe('(2) perch 1 0 0 0')
  pane.press('C-c')
  await terminal().toBe(RESTORED)
})
