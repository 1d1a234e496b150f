import { expect, test } from 'vitest'
import { eventually, listen } from '../../support/board.js'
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
