import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { sampled, sampleId } from '../../support/sample-home.js'

const [ID, CWD] = [sampleId(1), '/home/dev/code/tides']
const TRANSCRIPT = `.qoder/projects/-home-dev-code-tides/${ID}.jsonl`
const START = Date.parse('2040-01-02T10:00:00Z')
const CLI = {
  pid: 40,
  name: 'node',
  args: ['node', '/usr/bin/qodercli'],
  tty: '/dev/pts/1',
  cwd: CWD,
  startedAt: START,
}
const PROMPT = { type: 'user', message: { content: 'Again' }, timestamp: new Date(START + 1000) }

test("the CLI's sessions can be resumed, and the IDE's cannot", async () => {
  const sessions = await sampled('qoder').sessions()
  expect(sessions[ID].resume).toContain(`qodercli --resume '${ID}'`)
  expect(sessions[sampleId(4)].resume).toBeNull()
})

test("the variables for the folder's place and name are honoured", async () => {
  const home = sampled('qoder', { QODER_CLI_HOME: '~/tools', QODER_CONFIG_DIR_NAME: 'mine' })
  home.write('tools/other', '')
  renameSync(join(home.home, '.qoder'), join(home.home, 'tools/mine'))
  expect(Object.keys(await home.sessions())).toHaveLength(4)
})

test('a process has the session that changed since its start, and a hook tells that it waits', async () => {
  const home = sampled('qoder')
  expect(await home.openAt(START, [CLI])).toEqual([])
  home.appendAt(START + 1000, TRANSCRIPT, PROMPT)
  const [session] = await home.openAt(START + 2000, [CLI])
  expect(session).toMatchObject({ id: ID, state: 'working', pid: 40 })
  expect(session.evidence.some(({ unsure }) => unsure)).toBe(true)

  const request = payloadOf('PermissionRequest', { session_id: ID, tool_name: 'Bash', tool_input: { command: 'make' } })
  spoolHook(home, request, { client: 'qoder', pid: 40, at: START + 3000 })
  expect(await home.openAt(START + 4000, [CLI])).toMatchObject([{ state: 'waiting', asks: 'Bash: make' }])
})

test('a long row of the Stop hook ends the turn', async () => {
  const home = sampled('qoder')
  home.appendAt(START + 1000, TRANSCRIPT, PROMPT)
  const data = { hookEvent: 'Stop', command: 'x'.repeat(2000) }
  home.appendAt(START + 2000, TRANSCRIPT, { type: 'progress', data, timestamp: new Date(START + 2000) })
  expect(await home.openAt(START + 3000, [CLI])).toMatchObject([{ id: ID, state: 'idle' }])
})

test('a status file, where there is one, gives the session and its state', async () => {
  const home = sampled('qoder')
  const status = { pid: 40, sessionId: ID, cwd: CWD, procStart: START, startedAt: START + 200, status: 'waiting' }
  home.appendAt(START + 500, '.qoder/sessions/40.json', status)
  expect(await home.openAt(START + 1000, [CLI])).toMatchObject([{ id: ID, state: 'waiting', since: START + 500 }])
})
