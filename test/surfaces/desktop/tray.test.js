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
    const { label, icon, tooltip } = trayOf(counts)
    expect(label).toHaveLength(15)
    expect(tooltip.length).toBeLessThan(64)
    expect(icon.includes('perch-failed')).toBe(counts.waiting === 0 && counts.failed > 0)
    expect(icon.includes('perch-waiting')).toBe(counts.waiting > 0)
    expect(readFileSync(icon).length).toBeGreaterThan(0)
  }
  fc.assert(
    fc.property(
      fc.record({ working: count, waiting: count, done: count, failed: count, idle: count, snoozed: count }),
      holds,
    ),
    SEEDED,
  )
})

test.each(['waiting', 'failed'])('%s differs from every other icon by its outline alone', (group) => {
  const outline = (name) => iconOf(name, 1).flatMap((row) => row.map((colour) => colour.slice(7) >= '80'))
  const own = outline(group)
  for (const other of ['waiting', 'failed', 'done', 'working', 'idle'].filter((each) => each !== group)) {
    const different = outline(other).filter((isInside, index) => isInside !== own[index])
    expect(different.length / own.length).toBeGreaterThan(0.15)
  }
})

test('failed is counted apart from done, and the snoozed colour nothing', () => {
  const trayOf = trayDrawer(createSandbox().home)
  const none = { working: 0, waiting: 0, failed: 0, done: 0, idle: 0, snoozed: 0 }
  const { label, tooltip } = trayOf({ ...none, failed: 1, done: 2, snoozed: 3 })
  expect(label.split(/\s+/).slice(0, 4)).toEqual(['●0', '△0', '✗1', '✓2'])
  expect(tooltip).toBe('perch: 0 working, 0 waiting, 1 failed, 2 done, 3 snoozed')
  expect(trayOf({ ...none, snoozed: 3 }).icon).toContain('perch-idle-0')
})
