import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { PAGE, withTable } from '../../scripts/lib/clients-table.mjs'
import { CLIENTS } from '../../src/clients/index.ts'
import { monograms } from '../../src/ui/page/clients.ts'

const SOURCE = join(import.meta.dirname, '../../src')
const NAMES = CLIENTS.map(({ name }) => name)
/** Editors that share a name with a client. */
const NAMESAKES = [join('terminals', 'vscode.ts'), join('terminals', 'programs.ts')]

test('the table in docs/clients.md is current; `npm run docs:clients` remakes it', () => {
  const page = readFileSync(PAGE, 'utf8')
  expect(page).toBe(withTable(page, CLIENTS))
})

test('no file outside src/clients names a client', () => {
  // Two names are also everyday words in code, so those count only as a string of their own.
  const words = NAMES.map((name) => (['cursor', 'pi'].includes(name) ? `['"]${name}['"]` : `\\b${name}\\b(?!-mem)`))
  const naming = new RegExp(words.join('|'), 'i')
  const files = readdirSync(SOURCE, { recursive: true }).filter(
    (path) => !path.startsWith('clients') && !NAMESAKES.includes(path) && statSync(join(SOURCE, path)).isFile(),
  )
  expect(files.filter((path) => naming.test(readFileSync(join(SOURCE, path), 'utf8')))).toEqual([])
})

test('each client has a badge of its own on the board', () => {
  expect(new Set(monograms(NAMES).values()).size).toBe(NAMES.length)
  expect([...monograms(['codex', 'copilot', 'cursor', 'codex']).values()]).toEqual(['Co', 'Cp', 'Cu'])
})

test('the list of clients, which every command loads, imports no parser', () => {
  const loaded = new Set([join(SOURCE, 'clients', 'index.ts')])
  for (const path of loaded) {
    const imports = readFileSync(path, 'utf8').matchAll(/^import (?!type )[^']*'(\.[^']+)'/gm)
    for (const [, name] of imports) loaded.add(join(dirname(path), name))
  }
  expect(loaded.size).toBeGreaterThan(CLIENTS.length)
  const parsers = [...loaded].filter((path) => /: (?:Line|Snapshot|Hook)Parser\b/.test(readFileSync(path, 'utf8')))
  expect(parsers).toEqual([])
})
