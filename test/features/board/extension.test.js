// A board as format 1 stored it, when it kept a copy of each session.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { storeBoard, storedBoard } from '../../../src/features/board/extension.ts'
import { createRepository, nodeOf, PLAN, serveBoard } from '../../support/board.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY } from '../../support/sessions.js'

function format1(cwd, id, at) {
  const copy = { lastEventAt: at, state: 'working', detail: null, since: at, asks: null, currentTool: null }
  const lists = { recentTools: [], todos: [{ content: 'walrus', status: 'completed' }], subagents: [] }
  const trail = (id, agent, file, components, sources) => [
    id,
    {
      id,
      agent,
      cwd,
      startedAt: at - 500,
      path: components.map((c) => ({ c, at })),
      writes: [[file, at]],
      tools: 7,
      ...sources,
    },
  ]
  const write = (file, n, witnesses) => [file, { file, at, n, witnesses }]
  return {
    writes: [write('src/pay/card.ts', 3, ['watcher', 'log']), write('src/ship/label.ts', 1, ['hook'])],
    tasks: [['basket', { status: 'done', from: at, until: null, watched: true, seen: false }]],
    trails: [
      trail(id, 'claude', 'src/pay/card.ts', ['orders', 'pay'], { logged: { ...copy, ...lists, client: 'claude' } }),
      trail('one', 'bot', 'src/ship/label.ts', ['ship'], { posted: { ...copy, ...lists } }),
    ],
    handoffs: [{ c: 'pay', from: 'codex', to: 'claude', at }],
    cycles: [
      { start: at - DAY, end: at - DAY, sessions: [{ agent: 'codex', componentId: null, tools: 2, todosDone: 0 }] },
    ],
  }
}

test.each(['store', 'backup'])(
  'a board of format 1 opens whole from a %s, with a run that was only posted',
  async (from) => {
    const repository = createRepository({ 'PLAN.md': PLAN.replace('[ ] Keep', '[x] Keep') })
    const { sandbox, root } = repository
    const at = Date.now()
    const { id } = addClaude(sandbox, { cwd: root, at: at - 60_000, file: join(root, 'src/pay/card.ts') })
    const old = format1(root, id, at)
    const holder = from === 'store' ? sandbox : createSandbox()
    storeBoard(holder.open().store, root, JSON.stringify(old))
    if (from === 'backup') sandbox.json('backup', '--restore', holder.json('backup').path)

    const posted = { id: 'one', agent: 'bot', source: 'hook', componentId: 'ship', ...old.trails[1][1].posted }
    for (const _ of ['first', 'after a restart']) {
      const { model, daemon } = await serveBoard(repository)
      const shown = await model()
      expect(shown).toMatchObject({
        runs: [{ id, client: 'claude', state: 'ended', path: old.trails[0][1].path }, posted],
        handoffs: old.handoffs,
        cycles: old.cycles,
      })
      expect(['pay', 'ship'].map((each) => nodeOf(shown, each).recent)).toEqual([
        [{ file: 'src/pay/card.ts', at, n: 3 }],
        [{ file: 'src/ship/label.ts', at, n: 1 }],
      ])
      expect(nodeOf(shown, 'basket').evidence).toBe('none')
      await daemon.stop()
    }
    expect(storedBoard(sandbox.open().store, root)).not.toMatch(/trails/)
  },
)

test('a posted run of format 1 ends when it has been silent, becomes a cycle, or goes on with its next post', async () => {
  async function boardAfter(minutes) {
    const repository = createRepository()
    const at = Date.now() - minutes * 60_000
    const old = format1(repository.root, 'unused', at)
    const { store } = repository.sandbox.open()
    storeBoard(store, repository.root, JSON.stringify({ ...old, trails: old.trails.slice(1), cycles: [] }))
    return { ...(await serveBoard(repository)), at, stored: () => storedBoard(store, repository.root) }
  }
  const silent = await boardAfter(16)
  expect((await silent.model()).runs).toMatchObject([{ state: 'ended', detail: 'unfinished', status: 'unknown' }])
  await silent.hook('UserPromptSubmit', { agent: 'bot', prompt: 'go on' })
  expect((await silent.model()).runs).toMatchObject([{ state: 'working', title: 'go on', componentId: 'ship' }])

  const past = await boardAfter(121)
  const sessions = [{ agent: 'bot', componentId: 'ship', tools: 7, todosDone: 1 }]
  expect(await past.model()).toMatchObject({ runs: [], cycles: [{ start: past.at - 500, end: past.at, sessions }] })
  await past.daemon.stop()
  expect(past.stored()).not.toContain('walrus')
})
