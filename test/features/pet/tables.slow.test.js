// What the cat keeps in the store: each turn once, through a backup, and from earlier formats.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { bonusTimes } from '../../../src/features/pet/energy.ts'
import { intervalsAfter } from '../../../src/features/pet/intervals.ts'
import { writeSpoolFile } from '../../../src/system/spool/folder.ts'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const FORMATS = join(import.meta.dirname, '../../formats')
const fixture = (...path) => brotliDecompressSync(readFileSync(join(FORMATS, ...path)))

/** A cat that is older than the recordings earns from them. */
function withOldCat() {
  const sandbox = createSandbox()
  sandbox.open().store.run('UPDATE pet SET start_at = 0')
  return sandbox
}

test.each([...recordingNames('claude'), ...recordingNames('codex')])(
  '%s: a turn that both the hooks and the transcript report earns one bonus',
  (name) => {
    const { hooks, unpack } = loadRecording(name)
    const [plain, hooked] = [withOldCat(), withOldCat()]
    const bonuses = (sandbox) => bonusTimes(intervalsAfter(sandbox.open().store, 0)).length
    for (const { at, payload } of hooks) spoolHook(hooked, payload, { client: name.split('-')[0], at })
    hooked.run('index')
    expect(bonuses(hooked)).toBeGreaterThan(0)
    for (const sandbox of [plain, hooked]) {
      unpack(sandbox.home)
      sandbox.run('index')
    }
    expect(bonuses(hooked)).toBe(bonuses(plain))
  },
)

test('a hook that is registered twice earns once, and equal turns that are very short each earn', async () => {
  const sandbox = createSandbox()
  const { env } = sandbox.open()
  const [prompt, stop] = [payloadOf('UserPromptSubmit', { prompt: 'go' }), payloadOf('Stop')]
  for (let turn = 0; turn < 5; turn++) {
    for (const payload of [prompt, prompt, stop, stop])
      writeSpoolFile(env, { client: 'claude' }, Buffer.from(JSON.stringify(payload)))
  }
  expect((await sandbox.status({ now: Date.now() + 1000 })).pet.energy).toBe(5 * 30)
})

test('a backup restored into an empty store gives back the cat as it was', () => {
  const [before, after] = [withOldCat(), createSandbox()]
  for (const name of ['claude', 'codex']) loadRecording(name).unpack(before.home)
  before.run('index')
  for (const client of ['.claude', '.codex']) rmSync(join(before.home, client), { recursive: true })
  const catOf = (sandbox) => ({
    level: sandbox.json('pet').level,
    intervals: sandbox.open().store.all('SELECT kind, since, until, mark FROM pet_facts ORDER BY 1, 2, 3, 4'),
  })
  const cat = catOf(before)
  expect(cat.level).toBeGreaterThan(1)
  after.run('backup', '--restore', before.json('backup').path)
  expect(catOf(after)).toEqual(cat)
})

test.each(readdirSync(FORMATS))('it keeps its level in a store of format %s, after a rebuild too', (version) => {
  const sandbox = createSandbox()
  sandbox.write('perch-data/perch.db', fixture(version, 'perch.db.br'))
  sandbox.run('index', '--rebuild')
  expect(sandbox.json('pet').level).toBe(JSON.parse(fixture(version, 'answers.json.br')).level)
})

test('the cat of a store that 0.1.0 wrote keeps its level, whether that is opened or restored', () => {
  const [opened, restored] = [createSandbox(), createSandbox()]
  opened.write('perch-data/perch.db', fixture('1', 'used.db.br'))
  restored.run('backup', '--restore', restored.write('old.db', fixture('1', 'used.db.br')))
  expect([opened, restored].map((sandbox) => sandbox.json('pet').level)).toEqual([3, 3])
})
