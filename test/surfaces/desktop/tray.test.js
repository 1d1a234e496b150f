import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { iconOf, trayDrawer } from '../../../src/surfaces/desktop/tray.ts'
import { createSandbox } from '../../support/perch.js'

const SEEDED = { seed: 5, numRuns: 200 }

test('the label keeps its length, and the icon shows the most urgent group', () => {
  const trayOf = trayDrawer(createSandbox().home)
  const count = fc.oneof(fc.nat(2), fc.nat(500))
  const holds = (counts) => {
    const { label, icon } = trayOf(counts)
    expect(label).toHaveLength(11)
    expect(icon.includes('perch-waiting')).toBe(counts.waiting > 0)
    expect(readFileSync(icon).length).toBeGreaterThan(0)
  }
  fc.assert(fc.property(fc.record({ working: count, waiting: count, done: count, idle: count }), holds), SEEDED)
})

test('waiting differs from every other icon by its outline alone', () => {
  const outline = (group) => iconOf(group, 1).flatMap((row) => row.map((colour) => colour.slice(7) >= '80'))
  const waiting = outline('waiting')
  for (const other of ['done', 'working', 'idle']) {
    const different = outline(other).filter((isInside, index) => isInside !== waiting[index])
    expect(different.length / waiting.length).toBeGreaterThan(0.15)
  }
})
