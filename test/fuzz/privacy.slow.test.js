// Keys are planted in every text of every client's files, then looked for in all that perch keeps.
import fs from 'node:fs'
import { relative } from 'node:path'
import { inflateRawSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { maskSecrets, storable } from '../../src/model/secrets.ts'
import { createRepository, serveBoard } from '../support/board.js'
import { claudeMemIn } from '../support/claude-mem.js'
import { EVERY_SAMPLE, filesUnder, rewrite, unpacked } from '../support/fuzz.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { createSandbox } from '../support/perch.js'

const SECRET = 'zq7zq7'
const KEY = `ghp_${SECRET.repeat(6)}`

/** Often enough that one straddles any cut. Ids, names and paths have no spaces, and must stay as they are. */
function planted(value) {
  if (typeof value !== 'string' || !/\w \w/.test(value) || /^(\/|\*\*\* Begin)/.test(value)) return value
  if (/^[{[]"/.test(value) && value.endsWith('}')) return plantedIn(JSON.parse(value))
  return value.replace(/(?<=\w) (?=\w)/, ` ${KEY} `.repeat(5)).replace(/(?<=\w)$/, ` ${KEY}`)
}
const plantedIn = (record) => JSON.stringify(record, (_, value) => planted(value))

function leaks({ env }, store) {
  const bodies = store.all('SELECT body FROM bodies').map(({ body }) => inflateRawSync(body).toString())
  const files = filesUnder(env.PERCH_HOME).map((path) => fs.readFileSync(path, 'latin1'))
  expect([...bodies, ...files].join()).toContain('[masked]')
  return [...bodies, ...files].flatMap((text) => text.match(new RegExp(`.{0,80}${SECRET}`)) ?? [])
}

test.each(EVERY_SAMPLE)('no key in the files or hooks of %s is kept, wherever a read stops', async (...given) => {
  const [, client, sample] = given
  const { sandbox, perch, files, sources } = unpacked(client, sample)
  for (const path of files) rewrite(path, plantedIn, planted)
  for (const { payload, at } of sample.hooks?.slice(0, 60) ?? []) {
    spoolHook(sandbox, JSON.parse(plantedIn(payload)), { client: client.name, at })
  }
  // A parser's state is stored wherever a read stops.
  for (const { path, format } of sources.filter(({ format }) => format.kind === 'lines')) {
    const state = format.start(path)
    for (const line of fs.readFileSync(path, 'utf8').match(/^\{.*\}$/gm) ?? []) {
      format.read(JSON.parse(line), state, () => {})
      expect(JSON.stringify(state)).not.toContain(SECRET)
    }
  }
  await updateIndex(perch)
  expect(leaks(sandbox, perch.store)).toEqual([])
})

test("nor is one in a note taker's database", async () => {
  const sandbox = createSandbox()
  const text = `use ${KEY}`
  const session = claudeMemIn(sandbox).session('one')
  session.summarise({ request: text, completed: text, next_steps: text, notes: text })
  session.poll({ title: text, facts: JSON.stringify([`first\n${KEY}`]) })
  await updateIndex(sandbox.open())
  expect(leaks(sandbox, sandbox.open().store)).toEqual([])
})

test.each([
  String.raw`printf 'first\n${KEY}'`,
  `https://example.com/?next=a%3D${KEY}`,
  `GITHUB_${KEY}`,
  `密钥${KEY}`,
  `\u001b[1m${KEY}`,
  String.raw`curl -d "{\"api_key\": \"${SECRET.repeat(3)}\"}"`,
  `SECRET_KEY_BASE=${SECRET.repeat(3)}`,
  `PRIVATE_KEY=${SECRET.repeat(3)}`,
  `Authorization: token ${SECRET.repeat(3)}`,
  `Authorization: Bearer ${SECRET.repeat(3)}`,
])('a key is masked in %j', (text) => expect(maskSecrets(text)).not.toContain(SECRET))

test.each(['task-list-of-all-the-open-orders-1', 'highs_and_lows_of_every_day_in_the_year_2026', 'token = readToken'])(
  '%j is no key',
  (text) => expect(maskSecrets(text)).toBe(text),
)

test('a key is masked wherever a text is cut, however much the keys before it shrink', () => {
  for (let count = 0; count < 200; count++) {
    expect(storable(`${'.'.repeat(count)} ${`${KEY} `.repeat(40)}`, 180)).not.toContain(SECRET)
  }
})

test("whatever the umask, all in perch's folder is the user's alone, and a board keeps and logs no key", async () => {
  const umask = process.umask(0)
  onTestFinished(() => process.umask(umask))
  const { sandbox, daemon, hook, used, model } = await serveBoard(createRepository())
  const text = `use ${KEY}`
  await hook('PreToolUse', { tool_name: 'Task', tool_input: { description: text } })
  await hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: text } })
  await hook('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos: [{ content: text }] } })
  await used('Edit', 'src/pay/card.ts')
  await daemon.post('/hook', `{"prompt": "${text}`)
  expect(JSON.stringify(await model())).not.toContain(SECRET)

  sandbox.write('.claude/settings.json', '{}')
  sandbox.runWith({ input: JSON.stringify(payloadOf('UserPromptSubmit', { prompt: text })) }, 'hook')
  sandbox.runWith({ input: `not JSON: ${text}` }, 'hook')
  for (const command of ['find use', 'hooks install claude', 'backup', 'pet']) {
    expect(sandbox.run(...command.split(' ')).status, command).toBe(0)
  }
  const folder = sandbox.env.PERCH_HOME
  const paths = [folder, ...fs.readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`)]
  const open = paths.filter((path) => (fs.statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077)
  expect(open.map((path) => relative(folder, path))).toEqual([])
  await daemon.stop()
  expect(daemon.log()).not.toContain(SECRET)
  expect(leaks(sandbox, sandbox.open().store)).toEqual([])
})
