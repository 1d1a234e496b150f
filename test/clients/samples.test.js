// What holds for each of the clients that need a login.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { createSandbox } from '../support/perch.js'
import { sampled } from '../support/sample-home.js'

test.each(readdirSync(join(import.meta.dirname, '../samples')))('%s reads its sample as expected', async (client) => {
  const home = sampled(client)
  const sessions = await home.sessions()
  for (const { id, cwd, branch, title, prompts, filesWritten, lastTurn } of home.expected.sessions) {
    expect(sessions[id]).toMatchObject({ cwd, branch, title: title ?? prompts[0], prompts, detail: lastTurn })
    expect(sessions[id].filesWritten.toSorted()).toEqual(filesWritten.toSorted())
  }
})

test.each(['cursor', 'kiro', 'qoder', 'qoderwork'])("%s's sample can be searched", (client) => {
  const home = sampled(client)
  expect(home.json('find', 'logbook').map(({ id }) => id)).toEqual([home.expected.sessions[0].id])
})

test.each([
  ['cursor', '.cursor/hooks.json'],
  ['kiro', '.kiro/hooks/perch.json'],
  ['qoder', '.qoder/settings.json'],
  ['qoderwork', '.qoderwork/settings.json'],
])("%s's hooks are installed once and removed exactly", (client, path) => {
  const { home, json } = createSandbox({ variables: { PATH: '' } })
  const read = () => readFileSync(join(home, path), 'utf8')
  json('hooks', 'install', client)
  const installed = read()
  expect(installed).toMatch(new RegExp(`perch-hook.sh'? ${client} `))
  json('hooks', 'install', client)
  expect(read()).toBe(installed)
  json('hooks', 'uninstall', client)
  expect(existsSync(join(home, path))).toBe(false)
})

test("an event counts only under its own client, whoever's hook delivered it", async () => {
  const sandbox = createSandbox({ variables: { QODER_CONFIG_DIR: '~/elsewhere' } })
  const prompt = (id, folder) =>
    payloadOf('UserPromptSubmit', {
      ...{ session_id: id, prompt: 'Hello' },
      transcript_path: join(sandbox.home, folder, 'projects/shop', `${id}.jsonl`),
    })
  const payloads = [
    prompt('claude-1', '.claude'),
    prompt('qoder-1', 'elsewhere'),
    prompt('qoderwork-1', '.qoderwork'),
    payloadOf('beforeSubmitPrompt', {
      ...{ session_id: 'cursor-1', conversation_id: 'cursor-1', cursor_version: '2026.02.13' },
      ...{ prompt: 'Hello', transcript_path: null },
    }),
  ]
  for (const client of ['claude', 'cursor', 'kiro', 'qoder', 'qoderwork']) {
    for (const payload of payloads) spoolHook(sandbox, payload, { client })
  }
  const { sessions } = await sandbox.status()
  expect(sessions.map(({ client, id }) => `${client} ${id}`).sort()).toEqual(
    ['claude', 'cursor', 'qoder', 'qoderwork'].map((client) => `${client} ${client}-1`),
  )
})
