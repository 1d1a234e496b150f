import { join } from 'node:path'
import { expect, test } from 'vitest'
import { nodeOf, serveBoard } from '../../support/board.js'

test('a posted run shows at once: its tool, its todos, its subagents and its end', async () => {
  const board = await serveBoard()
  const { model, root } = board
  const hook = (name, fields) => board.hook(name, { agent: 'Aider', ...fields })
  const run = async () => (await model()).runs[0]
  const response = await hook('PreToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'npm\n  test' },
  })
  expect([response.status, await response.text()]).toEqual([200, ''])
  expect(await run()).toMatchObject({
    ...{ id: 'one', agent: 'aider', cwd: root, source: 'hook', ended: false, status: 'active', state: 'working' },
    currentTool: { name: 'Bash', detail: 'npm test' },
  })

  const todos = [{ content: 'Charge the card', status: 'in_progress' }]
  await hook('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } })
  await hook('PreToolUse', { tool_name: 'Task', tool_use_id: 't1', tool_input: { description: 'Look around' } })
  await hook('SubagentStop')
  await hook('PostToolUse', { tool_name: 'Task', tool_use_id: 't1' })
  await board.used('Edit', 'src/pay/card.ts', { agent: 'Aider' })
  expect(await run()).toMatchObject({
    ...{
      todos,
      componentId: 'pay',
      currentTool: null,
      subagents: [{ name: 'Look around', ended: true, callId: 't1' }],
    },
    recentTools: [{ name: 'Edit', detail: 'src/pay/card.ts' }, { name: 'Task' }, { name: 'TodoWrite' }],
  })

  await hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'rm -r old' } })
  expect(await run()).toMatchObject({ state: 'waiting', detail: 'permission', asks: 'Bash: rm -r old', ended: false })
  await hook('Stop')
  expect(await run()).toMatchObject({ ended: true, status: 'idle', state: 'idle', asks: null })
  await hook('SessionEnd')
  expect(await run()).toMatchObject({ ended: true, status: 'ended', state: 'ended' })
})

test('a read, a failed edit and an edit outside the repository are not writes', async () => {
  const { hook, used, model, root } = await serveBoard()
  await used('Read', 'src/pay/card.ts')
  await used('Edit', '../shop-two/src/pay/card.ts')
  await hook('PostToolUseFailure', { tool_name: 'Edit', tool_input: { file_path: join(root, 'stray.md') } })
  const shown = await model()
  expect(shown).toMatchObject({ activity: null, offPlan: [], runs: [{ componentId: null }] })
  expect(shown.runs[0].recentTools.map(({ error }) => error)).toEqual([true, undefined, undefined])
  expect(nodeOf(shown, 'pay')).toMatchObject({ overlay: null, touchedAt: null })
})

test('two open sessions that wrote one file collide until one closes, but never over the plan', async () => {
  const { hook, used, model } = await serveBoard()
  for (const file of ['src/pay/card.ts', 'src/pay/card.ts', 'PLAN.md']) await used('Edit', file)
  await hook('Stop')
  await used('Read', 'src/pay/card.ts', { session_id: 'reader' })
  expect((await model()).collisions).toEqual([])
  for (const file of ['src/pay/card.ts', 'PLAN.md']) await used('Write', file, { session_id: 'two', agent: 'codex' })
  const shown = await model()
  expect(shown.collisions).toEqual([
    { file: 'src/pay/card.ts', sessions: ['one', 'two'], clients: ['claude', 'codex'], at: expect.any(Number) },
  ])
  expect(shown.handoffs).toMatchObject([{ c: 'pay', from: 'claude', to: 'codex' }])
  expect(nodeOf(shown, 'pay').recent).toMatchObject([{ file: 'src/pay/card.ts', n: 3 }])
  await hook('SessionEnd')
  expect((await model()).collisions).toEqual([])
})

test('two agents that post one id are two runs, and can collide', async () => {
  const { hook, used, model } = await serveBoard()
  await used('Edit', 'src/pay/card.ts', { agent: 'ant' })
  for (const file of ['src/pay/card.ts', 'src/ship/label.ts']) await used('Edit', file, { agent: 'bee' })
  await hook('Stop', { agent: 'ant' })
  expect(await model()).toMatchObject({
    runs: [
      { id: 'one', client: 'ant', state: 'idle', path: [{ c: 'pay' }] },
      { id: 'one', client: 'bee', state: 'working', path: [{ c: 'pay' }, { c: 'ship' }] },
    ],
    collisions: [{ file: 'src/pay/card.ts', sessions: ['one', 'one'], clients: ['ant', 'bee'] }],
  })
})

test('lists and details keep to their limits, and keys are masked', async () => {
  const { hook, used, model } = await serveBoard()
  for (let index = 0; index < 15; index++) await used('Write', `src/pay/${index}.ts`)
  const command = `deploy --key sk-${'a1'.repeat(20)} ${'x'.repeat(200)}`
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } })
  const shown = await model()
  const [{ recentTools, currentTool }] = shown.runs
  const lengths = [shown.recentActivity, nodeOf(shown, 'pay').recent, recentTools, currentTool.detail]
  expect(lengths.map(({ length }) => length)).toEqual([12, 6, 8, 180])
  expect(currentTool.detail).toContain('--key [masked]')
})

test('a payload that is bad, or from elsewhere, gets 200 and changes nothing', async () => {
  const { daemon, model, root } = await serveBoard()
  const elsewhere = [`${root}-two`, join(root, '..'), 'code/shop', 7, 'a\0b'].map((cwd) => ({ cwd }))
  for (const body of ['', '{', 'null', '[]', {}, ...elsewhere])
    expect((await daemon.post('/hook', body)).status).toBe(200)
  expect((await model()).runs).toEqual([])
  await daemon.post('/hook', { cwd: join(root, 'src'), hook_event_name: 'New', tool_input: 3, session_id: {} })
  expect((await model()).runs).toMatchObject([{ id: 'session', agent: 'claude', ended: false }])
})
