import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openStandIns } from '../../../scripts/lib/stand-ins.mjs'
import { createRepository, eventually, listen, nodeOf, serveBoard } from '../../support/board.js'
import { addClaude, DAY } from '../../support/sessions.js'

const onLinux = test.runIf(process.platform === 'linux')

async function openClaude(sandbox, { status, ...session }) {
  const { id } = addClaude(sandbox, { at: Date.now(), ...session })
  const close = await openStandIns(sandbox.home, [{ client: 'claude', id, cwd: session.cwd, status }])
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

// What the running client says of itself outranks a post, here as in `perch status`.
onLinux.each([
  ['busy', 'working', { detail: 'make' }],
  ['idle', 'idle', null],
])(
  'a session that is both read and posted has one card, and does not collide with itself (%s)',
  async (status, state, currentTool) => {
    const board = await serveBoard()
    const session = { cwd: board.root, file: join(board.root, 'a.ts'), at: Date.now() - 60_000, status }
    const { id, close } = await openClaude(board.sandbox, session)
    await board.shows(({ runs }) => runs[0]?.state).toBe(state)
    await board.used('Edit', 'a.ts', { session_id: id })
    await board.hook('PreToolUse', { session_id: id, tool_name: 'Bash', tool_input: { command: 'make' } })
    await board
      .shows((model) => model)
      .toMatchObject({ runs: [{ id, source: 'hook+claude-log', state, currentTool }], collisions: [] })
    await close()
    await board.shows(({ runs }) => runs).toMatchObject([{ state: 'ended', currentTool: null }])
  },
)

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

test('a session that the config starts to hide leaves the board, and comes back when the rule goes', async () => {
  const { sandbox, root, daemon, hook, used, model } = await serveBoard()
  const blog = createRepository({}, sandbox, 'blog')
  const hide = (...rules) => sandbox.write('perch-data/config.json', JSON.stringify({ hide: rules }))
  await used('Edit', 'src/pay/card.ts')
  for (const file of ['src/pay/card.ts', 'src/ship/label.ts', 'src/pay/card.ts'])
    await used('Edit', file, { agent: 'bot' })
  await hook('PermissionRequest', { agent: 'bot', session_id: 'other', cwd: blog.root, tool_name: 'Bash' })
  const shown = ({ runs, collisions, repositories }) => ({
    runs: runs.map(({ client, path }) => [client, ...path.map(({ c }) => c)]),
    collisions: collisions.length,
    tabs: repositories.map(({ path, working, waiting }) => [path, working, waiting]),
  })
  const before = shown(await model())
  expect(before).toEqual({
    runs: [
      ['claude', 'pay'],
      ['bot', 'pay', 'ship', 'pay'],
    ],
    collisions: 1,
    tabs: [
      [root, 2, 0],
      [blog.root, 0, 1],
    ],
  })

  // By the stream, which no request settles. Nor does a viewer keep the other repository.
  const { frames } = await listen(daemon)
  await listen(daemon, `/events?repo=${encodeURIComponent(blog.root)}`)
  hide({ agent: 'bot' })
  await eventually(() => shown(frames.at(-1))).toEqual({
    runs: [['claude', 'pay']],
    collisions: 0,
    tabs: [[root, 1, 0]],
  })
  expect((await daemon.get('/history?component=ship')).sessions).toEqual([])
  hide()
  await eventually(() => shown(frames.at(-1))).toEqual(before)
})

test('a hidden session that has ended stays off the board after a restart, and keeps its path', async () => {
  const first = await serveBoard()
  const hide = (...rules) => first.sandbox.write('perch-data/config.json', JSON.stringify({ hide: rules }))
  for (const file of ['src/pay/card.ts', 'src/ship/label.ts', 'src/pay/card.ts']) await first.used('Edit', file)
  await first.hook('SessionEnd')
  const { runs } = await first.model()
  expect(runs).toMatchObject([{ state: 'ended', path: [{ c: 'pay' }, { c: 'ship' }, { c: 'pay' }] }])
  await first.daemon.stop()
  hide({ folder: first.root })
  const { model } = await serveBoard(first)
  expect(await model()).toMatchObject({ runs: [], cycles: [] })
  hide()
  expect((await model()).runs).toEqual(runs)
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
