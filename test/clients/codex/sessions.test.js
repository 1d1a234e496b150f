// Whole sessions, from files of each age.
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { codex } from '../../../src/clients/codex/index.ts'
import { latestRollout } from '../../../src/clients/codex/presence/open-thread.ts'
import { fragmentsOf } from '../../../src/engine/store/fragments.ts'
import { knownSessionKey } from '../../../src/engine/store/sessions.ts'
import { promptCount } from '../../../src/model/merge.ts'
import { event, header, ID, idAt, T0 } from '../../support/codex.js'
import { sandboxWith } from '../../support/inputs.js'
import { createSandbox } from '../../support/perch.js'

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')

function countIn(sandbox, id) {
  const { store } = sandbox.open()
  return promptCount(fragmentsOf(store, knownSessionKey(store, 'codex', id)))
}

test('the titles of sessions with attached files are the questions', () => {
  const titles = sandboxWith('codex-my-request')
    .json('find')
    .map(({ title }) => title)
  expect(titles.sort()).toEqual(['Why is the button cut off?', 'Why is the menu empty?'])
})

describe('a rewind, which goes on in a second file', () => {
  const id = '01a20000-0000-7000-8000-000000000001'
  const whole = {
    title: 'Round the apricot prices',
    firstPrompt: 'Round the apricot prices',
    prompts: ['Round the apricot prices', 'Rename the blueberry table', 'Rename the damson table instead'],
    filesWritten: ['/home/dev/code/shop/src/price.ts'],
    source: expect.stringContaining(`${id}_`),
    recap: { request: 'Rename the damson table instead' },
  }

  test('is one session with all its prompts, also once it is archived', () => {
    const sandbox = sandboxWith('codex-rewind')
    const check = () => {
      expect(sandbox.json('find')).toHaveLength(1)
      expect(sandbox.json('show', id)).toMatchObject(whole)
      expect(countIn(sandbox, id)).toBe(3)
    }
    check()
    fs.renameSync(join(sandbox.home, '.codex/sessions/2026/12/20'), join(sandbox.home, '.codex/archived_sessions'))
    check()
  })

  test('counts a copy of either file once', () => {
    const sandbox = sandboxWith('codex-rewind')
    fs.cpSync(join(sandbox.home, '.codex/sessions'), join(sandbox.home, '.codex/archived_sessions'), {
      recursive: true,
    })
    expect(sandbox.json('show', id)).toMatchObject(whole)
    expect(countIn(sandbox, id)).toBe(3)
  })

  test('has its state from the new file, also when no prompt began the turn there', () => {
    const sandbox = createSandbox()
    const first = [header(), event('task_started'), event('user_message', { message: 'hi' }), event('task_complete')]
    const later = T0 + 9000
    const second = [
      header({ history_base: {} }, later),
      event('task_started', {}, later),
      event('turn_aborted', {}, later),
    ]
    sandbox.write(`.codex/sessions/rollout-a-${ID}.jsonl`, lines(first))
    const source = sandbox.write(`.codex/sessions/rollout-b-${ID}_${idAt(later)}.jsonl`, lines(second))
    expect(sandbox.json('show', ID)).toMatchObject({
      title: 'hi',
      detail: 'interrupted',
      source,
      recap: { request: 'hi' },
    })
  })

  test('is followed into its latest file while it is open', () => {
    const names = [`_${idAt(T0 + 9)}.jsonl`, `_${idAt(T0 + 5)}.jsonl`, '.jsonl'].map(
      (end) => `/s/rollout-a-${ID}${end}`,
    )
    expect(latestRollout([...names, `/locks/${ID}.lock`, `/s/rollout-b-${idAt(T0 + 20)}.jsonl`], ID)).toBe(names[0])
  })
})

test('a session that a schedule began is listed under its name, and found by its task', () => {
  const sandbox = createSandbox()
  const message = 'Automation: Weekly digest\nAutomation ID: digest\n\nCount the quinces'
  sandbox.write(`.codex/sessions/rollout-a-${ID}.jsonl`, lines([header(), event('user_message', { message })]))
  expect(sandbox.json('find', 'quinces')).toMatchObject([{ id: ID, title: 'Weekly digest', firstPrompt: null }])
})

describe('the rollouts of 2025', () => {
  const said = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] })
  const session = { id: ID, timestamp: new Date(T0).toISOString(), instructions: null }
  const patch = { command: ['apply_patch', '*** Begin Patch\n*** Add File: a.ts\n+x'], workdir: '/code/shop/src' }
  const work = [
    { type: 'reasoning', summary: [] },
    { type: 'function_call', call_id: 'c', name: 'shell', arguments: JSON.stringify(patch) },
    {
      type: 'function_call_output',
      call_id: 'c',
      output: '{"output":"Success. Updated the following files:\\nA a.ts"}',
    },
    said('assistant', 'Added a medlar.'),
  ]
  const expected = {
    title: 'add a file',
    prompts: ['add a file'],
    filesWritten: ['/code/shop/src/a.ts'],
    startedAt: T0,
  }

  test.each(['<cwd>/code/shop</cwd>', 'Current working directory: /code/shop'])('with no envelopes: %s', (folder) => {
    const sandbox = createSandbox()
    const opening = [
      { ...session, git: { branch: 'main' } },
      { record_type: 'state' },
      said('user', '<user_instructions>\nUse tabs.\n</user_instructions>'),
      said('user', `<environment_context>\n${folder}\n</environment_context>`),
    ]
    sandbox.write(
      `.codex/sessions/2025/08/20/rollout-a-${ID}.jsonl`,
      lines([...opening, said('user', 'add a file'), ...work]),
    )
    expect(sandbox.json('show', ID)).toMatchObject({ ...expected, cwd: '/code/shop', branch: 'main' })
    expect(sandbox.json('find', 'medlar')).toHaveLength(1)
  })

  test("the TypeScript CLI's documents", () => {
    const sandbox = createSandbox()
    const items = [
      { role: 'user', content: [{ type: 'text', text: 'add a file' }] },
      said('system', 'Switched'),
      ...work,
    ]
    sandbox.write(`.codex/sessions/rollout-2025-04-20-${ID}.json`, JSON.stringify({ session, items }, null, 2))
    expect(sandbox.json('show', ID)).toMatchObject({ ...expected, resume: null })
  })
})

test('the survey leaves out copies and checkouts, but not a place where sessions may turn up', () => {
  const { unrelated } = codex.survey('/root')
  const paths = [
    'thread_history_1.sqlite',
    'worktrees/a/b.jsonl',
    'plugins',
    'sessions/a.jsonl',
    'threads_2.sqlite',
    'logs2/a.json',
  ]
  expect(paths.filter((path) => unrelated.test(path))).toEqual(paths.slice(0, 3))
})
