// A hook cannot tell a scheduled prompt from a typed one, and the transcript can.
import { expect, test } from 'vitest'
import { AT, ID, reply, row, typed, user } from '../../support/claude.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox } from '../../support/perch.js'
import { jsonLines, transcriptOf } from '../../support/sessions.js'

const SCHEDULED = [
  row('system', { subtype: 'scheduled_task_fire' }),
  user('Check CI', { isMeta: true }),
  reply('Green'),
]

test.each([
  ['after a typed one', [typed('Watch the build', { at: AT - 60_000 })], ['Watch the build']],
  ['alone', [], []],
])('a scheduled prompt %s is no prompt, whichever source tells of it first', (_, before, prompts) => {
  for (const isHookFirst of [true, false]) {
    const sandbox = createSandbox()
    const steps = [
      () => spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: ID, prompt: 'Check CI' }), { at: AT }),
      () => sandbox.write(transcriptOf(ID), jsonLines([...before, ...SCHEDULED])),
    ]
    for (const step of isHookFirst ? steps : steps.reverse()) {
      step()
      sandbox.run('index')
    }
    expect(sandbox.json('show', ID)).toMatchObject({ prompts, firstPrompt: prompts[0] ?? null })
  }
})
