import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { AT } from '../../support/claude.js'
import { idOf, times, WRITERS } from '../../support/large.js'
import { createSandbox } from '../../support/perch.js'

const turnOf = (index) => ({
  prompt: `prompt ${index}`,
  reply: `reply ${index} ${'. '.repeat(400_000)}end`,
  output: index === 1 ? 'x'.repeat(LIMITS.smallRecordBytes) : undefined,
})

test('in every format, a session that takes several steps has each turn once, also after a rebuild', {
  timeout: 300_000,
}, () => {
  const sandbox = createSandbox()
  const formats = ['gemini', 'claude', 'kiro', 'opencode', 'cursor']
  for (const [number, format] of formats.entries()) WRITERS[format](sandbox, idOf(number), times(7, turnOf))
  const texts = [...times(7, turnOf), { prompt: 'last', reply: 'Done.' }].flatMap(({ prompt, reply }) => [
    prompt,
    reply,
  ])
  const outline = (text) => `${text.slice(0, 8)} ${text.length}`
  for (const flags of [[], ['--rebuild']]) {
    expect(sandbox.run('index', ...flags)).toMatchObject({ status: 0, stderr: '' })
  }
  for (const [number, format] of formats.entries()) {
    const messages = sandbox.json('show', '--full', idOf(number)).messages.filter(({ kind }) => kind !== 'command')
    expect([format, messages.map(({ text }) => outline(text))]).toEqual([format, texts.map(outline)])
  }
})

test('workers read long transcripts and a long prompt history in steps, and keep each turn once', () => {
  const sandbox = createSandbox()
  const promptOf = (index) => `prompt ${index} ${'. '.repeat(100_000)}end`
  const prompts = [...times(30, promptOf)]
  const ids = [idOf(1), idOf(2)]
  for (const sessionId of ids) {
    const turns = prompts.map((prompt) => ({ prompt, reply: 'Done.' }))
    WRITERS.claude(sandbox, sessionId, turns)
    for (const [index, display] of [...prompts, 'last', 'only in the history'].entries()) {
      sandbox.append(
        '.claude/history.jsonl',
        `${JSON.stringify({ display, timestamp: AT + 1000 * index, sessionId })}\n`,
      )
    }
  }
  sandbox.write('.codex/history.jsonl', `${JSON.stringify({ session_id: idOf(3), ts: AT / 1000, text: 'other' })}\n`)
  expect(sandbox.run('index')).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('Read 4 files') })
  const start = (text) => text.slice(0, 20)
  for (const id of ids) {
    expect(sandbox.json('show', id).prompts.map(start)).toEqual([...prompts, 'last', 'only in the history'].map(start))
  }
})
