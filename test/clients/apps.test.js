// What each client's own files tell of the editor or the app that ran a session.
import { expect, test } from 'vitest'
import { ID, typed } from '../support/claude.js'
import { createSandbox } from '../support/perch.js'
import { sampled } from '../support/sample-home.js'

const editor = (name) => ({ kind: 'editor', name })
const TERMINAL = { kind: 'terminal', name: null }
const line = (record) => `${JSON.stringify(record)}\n`

test.each([
  ['cursor', '00000001', null],
  ['cursor', '00000004', null],
  ['cursor', '00000005', editor('Cursor')],
  ['qoder', '00000001', TERMINAL],
  ['qoder', '00000004', editor('Qoder')],
  ['qoderwork', '00000001', { kind: 'desktop', name: 'QoderWork' }],
  ['kiro', 'sess_', null],
])("%s's sample %s ran in %j", (client, start, app) => {
  const sessions = sampled(client).json('find')
  expect(sessions.find(({ id }) => id.startsWith(start)).app).toEqual(app)
})

test.each([
  ['client_name: github/cli', TERMINAL],
  ['client_name: vscode', editor('VS Code')],
  ['client_name: github/cli\nlast_client_name: "vscode-agent-host"', editor('VS Code')],
  ['client_name: github/autopilot', { kind: 'desktop', name: 'Copilot' }],
  ['client_name: a-bot', null],
])("Copilot's %j is %j", (yaml, app) => {
  const sandbox = createSandbox()
  const prompt = { type: 'user.message', data: { content: 'Hello' }, timestamp: '2026-03-02T08:05:00Z' }
  sandbox.write(`.copilot/session-state/${ID}/events.jsonl`, line(prompt))
  sandbox.write(`.copilot/session-state/${ID}/workspace.yaml`, `id: ${ID}\n${yaml}\n`)
  expect(sandbox.json('find')).toMatchObject([{ app }])
})

test("Kiro's bare messages are its IDE's", () => {
  const sandbox = createSandbox()
  sandbox.write(`.kiro/sessions/bbf9/sess_${ID}/messages.jsonl`, line({ role: 'user', content: 'Hello' }))
  expect(sandbox.json('find')).toMatchObject([{ app: editor('Kiro') }])
})

test("a desktop app's session is not headless, whatever entrypoint its engine wrote", () => {
  const sandbox = createSandbox()
  sandbox.write(`${sandbox.env.PERCH_HOME}/config.json`, JSON.stringify({ hide: [{ headless: true }] }))
  sandbox.write(`.qoderwork/projects/-shop/${ID}.jsonl`, line(typed('Hello', { entrypoint: 'sdk-cli' })))
  expect(sandbox.json('find')).toMatchObject([{ client: 'qoderwork' }])
})
