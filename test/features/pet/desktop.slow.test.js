import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { bubbleText, namedInBubble } from '../../../src/features/pet/bubble.ts'
import { bubbleBox, catBox } from '../../../src/features/pet/desktop.ts'
import { inertLine } from '../../../src/model/text.ts'
import { AWKWARD } from '../../support/awkward.js'
import { eventually, RECORD, screens, startWithHost } from '../../support/desktop-host.js'

const SIZE = { width: 132, height: 100 }
const SEEDED = { seed: 5, numRuns: 200 }
const session = (more) => ({
  client: 'claude',
  id: '1',
  project: 'shop',
  state: 'waiting',
  detail: 'plan',
  concerns: [],
  ...more,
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

const failure = { kind: 'overloaded', message: 'API Error: 529', resetsAt: null }
const FAILED = session({ state: 'idle', detail: 'failed', unseen: true, failure })

test('the bubble names the first who waits, and counts the others', () => {
  expect(bubbleText([session({ state: 'working' })])).toBeUndefined()
  const notice = bubbleText([session({ currentBranch: 'cart', asks: 'Add tax' }), session({ project: 'blog' }), FAILED])
  expect(notice).toEqual({
    title: 'shop (cart): Claude Code has a plan to approve',
    body: 'Add tax · 1 more waiting, 1 failed',
  })
})

test('a failed turn has its sign and its reason in the bubble, and a snoozed session has no bubble', () => {
  expect(bubbleText([FAILED], 0)).toEqual({ title: '✗ shop: Claude Code failed: overloaded', body: 'API Error: 529' })
  expect(
    bubbleText(
      [FAILED, session()].map((each) => ({ ...each, snoozedUntil: 1 })),
      0,
    ),
  ).toBeUndefined()
})

test('after a jump to the session in the bubble, it names the next', () => {
  const [first, second] = [session({ since: 1 }), session({ since: 2 })]
  expect(namedInBubble([first, second], (each) => (each === first ? 3 : 0))).toBe(second)
})

test('when none waits, the bubble names a session in trouble, until that is seen', () => {
  const concerns = [{ kind: 'checkFailed', brief: 'its tests failed', says: 'its tests failed: npm test' }]
  const done = session({ state: 'idle', detail: 'completed', unseen: true, concerns })
  expect(bubbleText([done], 0)).toEqual({
    title: 'shop: Claude Code is done, but its tests failed',
    body: concerns[0].says,
  })
  expect(bubbleText([session(), done], 0).title).toContain('has a plan')
  expect(bubbleText([{ ...done, unseen: false }], 0)).toBeUndefined()
  expect(bubbleText([{ ...done, concerns: [{ ...concerns[0], kind: 'editedSinceCheck' }] }], 0)).toBeUndefined()
})

test.each(Object.entries(AWKWARD))('with %s in a session, the bubble has only inert lines', (_, text) => {
  const fields = Object.fromEntries(
    ['id', 'title', 'project', 'label', 'asks', 'currentBranch'].map((name) => [name, text]),
  )
  const { title, body } = bubbleText([session(fields)])
  expect([title, body].map(inertLine)).toEqual([title, body])
})

describe.runIf(process.platform === 'linux')('in the daemon', () => {
  const frameCounts = ({ sent }) => sent('sprite').flatMap((sprite) => sprite?.frames.length ?? [])
  /** A host that makes `report` as soon as it has been sent the cat. */
  const reporting = (report) =>
    `${screens()}; while read -r line; do case "$line" in *frames*) break;; esac; done; echo '${JSON.stringify(report)}'; ${RECORD}`
  const choices = ({ sandbox }) => JSON.parse(readFileSync(join(sandbox.env.PERCH_HOME, 'desktop.json'), 'utf8'))

  test('the menu has its level, and it is left with one frame once it rests', async () => {
    const host = startWithHost(`${screens()}; ${RECORD}`)
    await eventually(() => frameCounts(host).at(-1)).toBe(1)
    expect(frameCounts(host)[0]).toBeGreaterThan(1)
    expect(host.sent('menu').at(-1)).toContainEqual({ label: 'Cat: level 1' })
  })

  test('it has one frame from the first when the system asks for reduced motion', async () => {
    const host = startWithHost(`${screens(true)}; ${RECORD}`)
    await eventually(() => frameCounts(host)).toEqual([1])
  })

  test('it stays where it is dropped', async () => {
    const host = startWithHost(reporting({ type: 'released', x: 30, y: 40 }))
    await eventually(() => host.sent('sprite').at(-1)?.box).toMatchObject({ x: 30, y: 40 })
    expect(choices(host)).toEqual({ x: 30, y: 40 })
  })

  test("the menu's switch hides it", async () => {
    const host = startWithHost(reporting({ type: 'clicked', id: 'cat' }))
    await eventually(() => host.sent('sprite').at(-1)).toBeNull()
    expect(host.sent('menu').at(-1)).toContainEqual({ id: 'cat', label: 'Show the cat', checked: false })
    expect(choices(host)).toEqual({ showsCat: false })
  })
})
