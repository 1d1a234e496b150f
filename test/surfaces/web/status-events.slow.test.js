import { expect, test } from 'vitest'
import { createRepository, eventually, listen } from '../../support/board.js'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'

test('/status/events follows the open sessions, and needs the token', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  const daemon = await startDaemon(sandbox)
  expect((await fetch(`${daemon.origin}/status/events`)).status).toBe(401)
  const { frames } = await listen(daemon, '/status/events')
  await eventually(() => frames.at(-1).sessions).toMatchObject([{ id: agent.id, state: 'working' }])
  const { id, version } = frames.at(-1)
  agent.ask('make')
  await eventually(() => frames.at(-1)).toMatchObject({ id, sessions: [{ state: 'waiting' }] })
  expect(frames.at(-1).version).toBeGreaterThan(version)
  process.kill(agent.pid)
  await eventually(() => frames.at(-1).sessions).toEqual([])
})

test('`start` gives the address of Now, and `board` that of the board', async () => {
  const { sandbox, root } = createRepository()
  await startDaemon(sandbox, root)
  const printed = (...words) =>
    new URL(sandbox.runWith({ cwd: root }, ...words).stdout.match(/http\S+/)[0]).searchParams
  expect(Object.fromEntries(printed('board'))).toEqual({ repo: root, token: expect.any(String) })
  expect(Object.fromEntries(printed('start', '--no-desktop'))).toMatchObject({ repo: root, view: 'now' })
})
