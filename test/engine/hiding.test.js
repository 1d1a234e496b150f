import { expect, test } from 'vitest'
import { poll } from '../../src/engine/live/poll.ts'
import { typed } from '../support/claude.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { createSandbox, fakeMachine } from '../support/perch.js'
import { addClaude, addCodex, claudeText, idOf, idsOf, jsonLines, transcriptOf } from '../support/sessions.js'

const configure = (sandbox, config) => sandbox.write('perch-data/config.json', JSON.stringify(config))

test.each([
  [[{ folder: '~/scratch' }], ['scratch']],
  [[{ client: 'codex' }], ['codex']],
  [[{ headless: true }], ['script']],
  [[{ client: 'codex', headless: true }], []],
  [
    [{ client: 'codex' }, { folder: 'scratch/' }],
    ['codex', 'scratch'],
  ],
])('%j hides %j, and --all shows them', (hide, hidden) => {
  const sandbox = createSandbox()
  const script = idOf(900)
  sandbox.write(transcriptOf(script), jsonLines([typed('hello', { sessionId: script, entrypoint: 'sdk-cli' })]))
  const ids = {
    script,
    scratch: addClaude(sandbox, { cwd: `${sandbox.home}/scratch/try` }).id,
    beside: addClaude(sandbox, { cwd: `${sandbox.home}/scratchpad` }).id,
    codex: addCodex(sandbox).id,
  }
  configure(sandbox, { hide })
  const shown = Object.entries(ids).flatMap(([name, id]) => (hidden.includes(name) ? [] : id))
  expect(idsOf(sandbox.json('find')).sort()).toEqual(shown.sort())
  expect(idsOf(sandbox.json('find', 'hello')).sort()).toEqual(shown)
  expect(sandbox.json('find', '--all')).toHaveLength(4)
  for (const name of hidden) expect(sandbox.json('show', ids[name]).id).toBe(ids[name])
})

test('an open session that is hidden is in no list or count', async () => {
  const sandbox = createSandbox()
  configure(sandbox, { hide: [{ folder: '/home/dev/shop' }] })
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { prompt: 'hello' }))
  const machine = fakeMachine()
  expect(await sandbox.status({ machine })).toMatchObject({ sessions: [], counts: { claude: { working: 0 } } })
  expect((await poll(sandbox.open({ machine }))).all).toHaveLength(1)
  expect(idsOf(sandbox.json('status', '--all').sessions)).toEqual(['hooked-1'])
})

test.each([
  [{}, 'would hide every session'],
  [{ client: 'clod' }, '"hide[0].client" cannot be "clod"'],
])('the rule %j is refused', (rule, cause) => {
  const sandbox = createSandbox()
  configure(sandbox, { hide: [rule] })
  expect(sandbox.run('find')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) })
})

test("a root's label shows in lists", () => {
  const sandbox = createSandbox()
  sandbox.write(`job/projects/p/${idOf(901)}.jsonl`, claudeText({ id: idOf(901), at: Date.now() }))
  addClaude(sandbox)
  configure(sandbox, { roots: [{ client: 'claude', path: '~/job', label: 'work' }] })
  expect(sandbox.json('find').map(({ label }) => label)).toEqual(['work', null])
  expect(sandbox.run('find').stdout).toMatch(/^\[1\] claude \(work\) /)
})
