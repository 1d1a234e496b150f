import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openStandIns } from '../../../scripts/lib/stand-ins.mjs'
import { createRepository, nodeOf, serveBoard } from '../../support/board.js'
import { addClaude, DAY } from '../../support/sessions.js'

const onLinux = test.runIf(process.platform === 'linux')

async function openClaude(sandbox, session) {
  const { id } = addClaude(sandbox, { at: Date.now(), ...session })
  const close = await openStandIns(sandbox.home, [{ client: 'claude', id, cwd: session.cwd }])
  let closed
  const closeOnce = () => (closed ??= close())
  onTestFinished(closeOnce)
  return { id, close: closeOnce }
}

onLinux('an open session has a card with no hooks, and collides with one known only by hooks', async () => {
  const board = await serveBoard()
  const file = join(board.root, 'src/pay/card.ts')
  const { id, close } = await openClaude(board.sandbox, { cwd: board.root, file, title: 'Fix the charge' })
  await board
    .shows(({ runs }) => runs)
    .toMatchObject([
      {
        ...{ id, client: 'claude', source: 'claude-log', title: 'Fix the charge', state: 'idle', componentId: 'pay' },
        ...{ recentTools: [{ name: 'Write', detail: 'src/pay/card.ts' }], resume: expect.stringContaining(id) },
      },
    ])
  await board.used('Edit', 'src/pay/card.ts', { agent: 'other' })
  expect((await board.model()).collisions).toMatchObject([{ file: 'src/pay/card.ts', sessions: [id, 'one'] }])
  await close()
  await board.shows(({ runs, collisions }) => [runs[0].state, collisions]).toEqual(['ended', []])
})

onLinux('a session that is both read and posted has one card, and does not collide with itself', async () => {
  const board = await serveBoard()
  const { id, close } = await openClaude(board.sandbox, { cwd: board.root, file: join(board.root, 'a.ts') })
  await board.shows(({ runs }) => runs[0]?.state).toBe('idle')
  await board.used('Edit', 'a.ts', { session_id: id })
  await board.hook('PreToolUse', { session_id: id, tool_name: 'Bash', tool_input: { command: 'make' } })
  expect(await board.model()).toMatchObject({
    runs: [{ id, source: 'hook+claude-log', currentTool: { detail: 'make' } }],
    collisions: [],
  })
  await close()
  await board.shows(({ runs }) => runs).toMatchObject([{ state: 'ended', currentTool: null }])
})

onLinux("an open session's repository is served by itself, but not a home folder or the top", async () => {
  const board = await serveBoard()
  const { sandbox } = board
  const blog = createRepository({ 'posts/a.md': '' }, sandbox, 'blog')
  for (const cwd of [sandbox.home, '/']) await openClaude(sandbox, { cwd })
  const { id } = await openClaude(sandbox, { cwd: join(blog.root, 'posts') })
  await board.shows(({ repositories }) => repositories.map(({ path }) => path)).toEqual([board.root, blog.root])
  expect((await board.model()).runs).toEqual([])
  expect((await board.daemon.get(`/model?repo=${encodeURIComponent(blog.root)}`)).runs).toMatchObject([{ id }])
})

test('past sessions are the history of a component, and the evidence for its ticked tasks', async () => {
  const repository = createRepository()
  const { sandbox, root } = repository
  const built = (days, file) =>
    addClaude(sandbox, { cwd: root, at: Date.now() - days * DAY, file: join(root, file) }).id
  const [older, newer] = [built(9, 'src/pay/card.ts'), built(3, 'src/pay/refund.ts'), built(2, 'src/ship/label.ts')]
  const { daemon, model } = await serveBoard(repository)
  expect((await daemon.get('/history?component=pay')).sessions).toMatchObject([
    { id: newer, files: ['src/pay/refund.ts'], resume: expect.stringContaining(newer) },
    { id: older, files: ['src/pay/card.ts'] },
  ])
  const shown = await model()
  expect([nodeOf(shown, 'charge').evidence, nodeOf(shown, 'pay').overlay, shown.runs]).toEqual(['seen', null, []])
  expect((await daemon.request('/history?component=nothing')).status).toBe(404)
  expect((await daemon.request('/history')).status).toBe(400)
})
