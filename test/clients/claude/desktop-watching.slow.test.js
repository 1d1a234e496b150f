import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { HistoryWatch } from '../../../src/engine/ingest/history-watch.ts'
import { platformConfigFolder } from '../../../src/system/places.ts'
import { ID } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'

const WAIT = { timeout: 30_000 }

test("the watchers see the app's first task, its record and its status file as they appear", async () => {
  const sandbox = createSandbox()
  const { env, roots } = sandbox.open()
  let changes = 0
  const watch = new HistoryWatch(env, { onChange: () => changes++, onFailure: expect.unreachable })
  onTestFinished(() => watch.close())
  const touched = () => watch.take(roots).map(({ path }) => path)
  touched()

  const task = join(platformConfigFolder(env), 'Claude/local-agent-mode-sessions/aaaaaaaa/bbbbbbbb/local_1')
  const record = sandbox.write(`${task}.json`, '{}')
  await expect.poll(touched, WAIT).toContain(record)
  sandbox.write(`${task}/.claude/sessions/7.json`, '{}')
  const transcript = sandbox.write(`${task}/.claude/projects/session/${ID}.jsonl`, '')
  await expect.poll(touched, WAIT).toContain(transcript)
  await expect.poll(touched, WAIT).toEqual([])

  changes = 0
  sandbox.write(`${task}/.claude/sessions/7.json`, '{"status":"busy"}')
  await expect.poll(() => changes, WAIT).toBeGreaterThan(0)
})
