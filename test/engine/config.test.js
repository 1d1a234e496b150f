import { rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readConfig } from '../../src/engine/config.ts'
import { reloadConfig } from '../../src/engine/perch.ts'
import { Failure } from '../../src/model/errors.ts'
import { createSandbox, EXTENSIONS } from '../support/perch.js'
import { claudeText, idOf, idsOf } from '../support/sessions.js'

const CLEAN = '{\n"roots": [{ "client": "claude", "path": "~/other" }]\n}\n'

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with comments and trailing commas', `// mine\n${CLEAN.replace('}]', '},], /* end */')}`],
])('a config is read %s', (_, content) => {
  const sandbox = createSandbox()
  const id = idOf(1)
  sandbox.write(`other/projects/p/${id}.jsonl`, claudeText({ id }))
  sandbox.write('perch-data/config.json', content)
  expect(idsOf(sandbox.json('find'))).toEqual([id])
})

test.each([
  ['{\n"roots": [\n}', 'line 3 is not valid JSON'],
  ['{ "rots": [] }', 'there is no setting "rots"'],
  ['{ "roots": [{ "client": "claude" }] }', '"roots[0].path" is missing'],
  ['{ "roots": [{ "client": "clod", "path": "x" }] }', 'Use one of claude, codex'],
  ['[]', 'Use settings in {braces}'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'utf-8'],
])('a wrong config names its file and the cause: %s', (content, cause) => {
  const sandbox = createSandbox()
  const file = sandbox.write('perch-data/config.json', content)
  const { status, stderr } = sandbox.run('status')
  expect(status).toBe(1)
  expect(stderr).toContain(file)
  expect(stderr).toContain(cause)
})

test('any JSON is either a config or a clear refusal', () => {
  const defaults = readConfig(undefined, EXTENSIONS)
  const keysOf = (value) =>
    value && typeof value === 'object' ? Object.entries(value).flatMap(([key, each]) => [key, ...keysOf(each)]) : []
  const key = fc.constantFrom(...keysOf(defaults), 'client', 'path', '__proto__')
  const holds = (given) => {
    try {
      expect(Object.keys(readConfig(given, EXTENSIONS))).toEqual(Object.keys(defaults))
    } catch (error) {
      expect(error).toBeInstanceOf(Failure)
    }
  }
  fc.assert(fc.property(fc.object({ key, maxKeys: 2, values: [fc.jsonValue()] }), holds), { seed: 1, numRuns: 1000 })
})

test('a config that stays removed is given up', async () => {
  const sandbox = createSandbox()
  const file = sandbox.write('perch-data/config.json', '{ "hide": [{ "client": "claude" }] }')
  const perch = sandbox.open()
  rmSync(file)
  expect([await reloadConfig(perch), perch.config.hide]).toEqual([true, []])
})
