// A session whose transcript is gone is marked wherever it is listed, and what is said to work on it does.
import { rmSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { GONE_MARK, goneAdvice, stillPossible } from '../../../src/model/state-words.ts'
import { AT } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY, transcriptOf } from '../../support/sessions.js'

const sandbox = createSandbox({ cleanUp: afterAll })
const { id, path } = addClaude(sandbox, { prompt: 'feed the walrus', answer: 'It has had its clams.' })
const kept = addClaude(sandbox, { prompt: 'wash the walrus', at: AT - DAY })
sandbox.run('index')
rmSync(path)

test.each([[['find']], [['resume', 'walrus']], [['cards']], [['forget', id, kept.id]]])(
  '%j marks it, and no other',
  (args) => {
    const { stdout, stderr } = sandbox.run(...args)
    const marked = `${stdout}${stderr}`.split('\n').filter((line) => line.includes(GONE_MARK))
    expect(marked).toEqual([expect.stringContaining('feed the walrus')])
  },
)

test('show, resume and restore say what can still be done, and that works', () => {
  expect(sandbox.run('show', id).stdout.replace(/\s+/g, ' ')).toContain(goneAdvice({ id, state: 'ended' }))
  for (const name of ['resume', 'restore']) {
    expect(sandbox.run(name, id)).toMatchObject({ status: 1, stderr: expect.stringContaining(stillPossible(id)) })
  }
  const [, command] = /`perch (.+)`/.exec(stillPossible(id))
  expect(sandbox.run(...command.split(' ')).stdout).toContain('It has had its clams.')
  expect(sandbox.run('review', id).stdout).toMatch(new RegExp(`${GONE_MARK}.*It has had its clams`, 's'))
})

test('an export says so', () => {
  const isMarked = (ref) => sandbox.run('show', ref, '--format', 'markdown').stdout.includes(GONE_MARK)
  expect([id, kept.id].map(isMarked)).toEqual([true, false])
})

test('status marks an open one', () => {
  const own = createSandbox()
  const agent = agentIn(own, 'shop')
  expect(own.run('status').stdout).not.toContain(GONE_MARK)
  rmSync(`${own.home}/${transcriptOf(agent.id)}`)
  own.run('index')
  expect(own.run('status').stdout).toContain(`↳ ${GONE_MARK}`)
})

test('an id that would need quotes is not put in a command', () => {
  expect(stillPossible('$(touch x)')).toContain('`perch show ID --format markdown`')
})
