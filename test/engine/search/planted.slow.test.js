// The generator hides things in a made-up history, and truth.json says which query must find each one.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { bundle, root } from '../../../scripts/lib/checkout.mjs'

const GENERATOR = join(root, 'bench', 'history', 'generate.mjs')
const SEEDS = process.env.PERCH_SEEDS?.split(',') ?? ['2', '3', '5']

test.each(SEEDS)('every planted query puts its session first, with seed %s', { timeout: 180_000 }, (seed) => {
  const home = mkdtempSync(join(tmpdir(), 'perch-planted-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const node = (...args) => execFileSync(process.execPath, args, { env: { HOME: home }, encoding: 'utf8' })

  node(GENERATOR, home, '--sessions', '200', '--output', '0.02', '--seed', seed)
  const { needles } = JSON.parse(readFileSync(join(home, 'truth.json'), 'utf8'))
  expect(needles.length).toBeGreaterThan(0)

  const found = needles.map(({ kind, query }) => {
    const [first] = JSON.parse(node(bundle, 'find', '--json', query))
    return { kind, query, client: first?.client, id: first?.id }
  })
  expect(found).toEqual(needles)
})
