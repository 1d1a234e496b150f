import { expect, test } from 'vitest'
import { LIMITS } from '../../src/core/limits.ts'
import { idOf, times, WRITERS } from '../support/large.js'
import { createSandbox } from '../support/perch.js'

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
