import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { whoWaits } from '../../../src/surfaces/desktop/bubble.ts'
import { iconOf } from '../../../src/surfaces/desktop/icon.ts'
import { bubbleBox, catBox } from '../../../src/surfaces/desktop/layout.ts'
import { menuOf } from '../../../src/surfaces/desktop/menu.ts'
import { lineOf, reportOf } from '../../../src/surfaces/desktop/protocol.ts'
import { trayDrawer } from '../../../src/surfaces/desktop/tray.ts'
import { createSandbox } from '../../support/perch.js'

const SIZE = { width: 132, height: 100 }
const SEEDED = { seed: 5, numRuns: 200 }
const session = (more) => ({ client: 'claude', id: '1', project: 'shop', state: 'waiting', detail: 'plan', ...more })

test('the label keeps its length, and the icon shows the most urgent standing', () => {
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
  const outline = (standing) => iconOf(standing, 1).flatMap((row) => row.map((colour) => colour.slice(7) >= '80'))
  const waiting = outline('waiting')
  for (const other of ['done', 'working', 'idle']) {
    const different = outline(other).filter((isInside, index) => isInside !== waiting[index])
    expect(different.length / waiting.length).toBeGreaterThan(0.15)
  }
})

test('wherever the cat was left, it and its bubble are on one screen and do not overlap', () => {
  const [at, side] = [fc.integer({ min: -5000, max: 5000 }), fc.integer({ min: 400, max: 4000 })]
  const screenList = fc.array(fc.record({ x: at, y: at, width: side, height: side }), { minLength: 1, maxLength: 3 })
  const isIn = (a, b) => a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height
  const holds = (screens, place) => {
    const cat = catBox(screens, SIZE, place)
    const bubble = bubbleBox(screens, cat)
    expect(screens.some((screen) => isIn(cat, screen) && isIn(bubble, screen))).toBe(true)
    expect(bubble.y + bubble.height <= cat.y || bubble.y >= cat.y + cat.height).toBe(true)
    expect(catBox(screens, SIZE, cat)).toEqual(cat)
  }
  fc.assert(fc.property(screenList, fc.option(fc.record({ x: at, y: at }), { nil: undefined }), holds), SEEDED)
})

test('any text reaches a host as one line of ASCII, and no line from a host can throw', () => {
  const holds = (text, value) => {
    expect(lineOf({ text })).toMatch(/^[ -~]*\n$/)
    expect(JSON.parse(lineOf({ text })).text).toBe(text)
    expect(reportOf(JSON.stringify({ type: 'screens', screens: value })).screens).toBeInstanceOf(Array)
    expect(reportOf(`(warning) ${text}`)).toBeUndefined()
  }
  fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.jsonValue(), holds), SEEDED)
})

test('the menu counts every session by client, and lists as many as fit', () => {
  const many = Array.from({ length: LIMITS.menuSessions + 2 }, (_, id) => session({ id: `${id}`, title: 'a\nb' }))
  const labels = menuOf([...many, session({ client: 'codex', state: 'working' })], 2, {}).map(({ label }) => label)
  expect(labels.slice(0, 4)).toEqual([
    `Claude Code: 0 working, ${many.length} waiting, 0 done`,
    'Codex: 1 working, 0 waiting, 0 done',
    undefined,
    '! shop (Claude Code), waiting: a b',
  ])
  expect(labels).toEqual(expect.arrayContaining(['and 3 more', 'Cat: level 2']))
})

test('the bubble names the first who waits, and counts the others', () => {
  expect(whoWaits([session({ state: 'working' })])).toBeUndefined()
  const notice = whoWaits([session(), session({ project: 'blog' })])
  expect(notice).toEqual({ title: 'shop (Claude Code) needs you', body: 'and 1 more waiting' })
})
