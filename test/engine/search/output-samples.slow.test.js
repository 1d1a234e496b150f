// Whatever a client's parser takes for tool output, the search finds: its look at the raw bytes rules none of it out.
import { existsSync } from 'node:fs'
import { normalize } from 'node:path'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { readLines } from '../../../src/engine/ingest/read-lines.ts'
import { plainOutput } from '../../../src/model/search/literal.ts'
import { lister } from '../../../src/system/files.ts'
import { FORMATS } from '../../support/parsers.js'
import { createSandbox } from '../../support/perch.js'
import { samplesOf } from '../../support/samples.js'

/** The end of each output's last line. */
function printedIn(path, format) {
  const printed = []
  const emit = (_, { output = '' }) => printed.push(plainOutput(output).trim().split('\n').at(-1).slice(-80))
  if (format.kind === 'lines') readLines(path, { ...format, skim: undefined }, undefined, () => emit)
  else format.read(path, format.start(path, true), emit)
  return printed.filter(Boolean)
}

// Cursor's sample has no output: see its own tests.
const SAMPLED = CLIENTS.filter(({ name }) => name !== 'cursor')

test.each(SAMPLED.map((client) => [client.name, client]))('%s', async (name, client) => {
  const [found, missed] = [[], []]
  for (const sample of samplesOf(name)) {
    const sandbox = createSandbox()
    const { env } = sandbox.open()
    sample.unpack(env.home)
    const engine = sandbox.engine()
    await engine.search({ limit: 0 })
    const sources = client.sources(client.defaultRoot(env), lister(), env).filter(({ path }) => existsSync(path))
    for (const output of new Set(sources.flatMap(({ path, format }) => printedIn(path, FORMATS[name][format])))) {
      const answer = await engine.search({ output, limit: 1, cached: true, all: true })
      ;(answer.found.length > 0 ? found : missed).push(output)
    }
  }
  expect(missed).toEqual([])
  expect(found).not.toEqual([])
})

test.each([
  ['claude', '/p/shop/a1.jsonl', '/p/shop/a1/tool-results'],
  ['qoder', '/p/shop/a1.jsonl', '/p/shop/a1/tool-results'],
  ['gemini', '/tmp/shop/chats/session-1.jsonl', '/tmp/shop/tool-outputs/session-a1'],
  ['kiro', '/sessions/shop/a1/messages.jsonl', '/sessions/shop/a1/tool-outputs'],
])('%s keeps long output in a folder of the session', (name, transcript, folder) => {
  const client = CLIENTS.find((each) => each.name === name)
  expect(client.outputFolder(normalize(transcript), 'a1')).toBe(normalize(folder))
})
