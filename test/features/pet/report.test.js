// From transcripts through the store, on a clock of the test's own.
import fc from 'fast-check'
import { beforeEach, expect, test, vi } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { trackActiveTime } from '../../../src/features/pet/active-time.ts'
import { energyAndLevel, petReport } from '../../../src/features/pet/report.ts'
import { call, ID, reply, result, typed } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'

const MINUTE = 60_000
const DAY = 1440
const MIDNIGHT = new Date().setHours(48, 0, 0, 0)

// The records are read later still, or they would be from the future.
beforeEach(() => {
  vi.setSystemTime(MIDNIGHT + 1000 * DAY * MINUTE)
  return () => vi.useRealTimers()
})

/** Times are minutes from a midnight after the first run. */
function newCat() {
  const sandbox = createSandbox()
  const timeOf = (minute) => MIDNIGHT + minute * MINUTE
  const at = (minute) => sandbox.open({ now: timeOf(minute) })
  at(0)
  function add(minute, row) {
    const line = JSON.stringify({ ...row, uuid: `u-${minute}-${row.type}`, timestamp: new Date(timeOf(minute)) })
    sandbox.append(`.claude/projects/-home-dev-code-shop/${ID}.jsonl`, `${line}\n`)
  }
  return {
    at,
    add,
    timeOf,
    turn(from, to) {
      add(from, typed(`Task ${from}`))
      add(to, reply('Done.'))
    },
    async pet(minute, options) {
      await updateIndex(at(minute), options)
      return energyAndLevel(at(minute), [])
    },
  }
}

test('the same turns give the same cat, however often it is asked for, and after a rebuild', async () => {
  const step = fc.record({ gap: fc.integer({ min: 1, max: 40 }), work: fc.nat(14), polls: fc.array(fc.nat(40)) })
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), async (steps) => {
    const [watched, left] = [newCat(), newCat()]
    let [end, level] = [0, 1]
    for (const { gap, work, polls } of steps) {
      // Some polls are later than a turn that has not been read yet, and some are on a clock that has gone back.
      for (const minutes of polls.slice(0, 3)) {
        const pet = await watched.pet(end + minutes)
        expect(pet.level).toBeGreaterThanOrEqual(level)
        level = pet.level
      }
      for (const cat of [watched, left]) cat.turn(end + gap, end + gap + work)
      end += gap + work
    }
    const expected = await left.pet(end + 40)
    expect(expected.energy).toBeGreaterThan(0)
    expect(await watched.pet(end + 40)).toEqual(expected)
    expect(await watched.pet(end + 40, { rebuild: true })).toEqual(expected)
  })
  await fc.assert(property, { seed: 5, numRuns: 12 })
})

test('a level stays when the energy has gone, even if nobody saw it reached', async () => {
  const cat = newCat()
  for (let turn = 0; turn < 6; turn++) cat.turn(turn * 11, turn * 11 + 11)
  expect(await cat.pet(7 * DAY)).toEqual({ energy: 0, level: 2 })
})

test('a command left running through the night earns nothing for it', async () => {
  const cat = newCat()
  cat.add(0, typed('Build it'))
  cat.add(1, call('c1', 'Bash', { command: 'make' }))
  cat.add(480, result('c1', 'ok'))
  cat.add(481, reply('Built.'))
  expect(await cat.pet(481)).toEqual({ energy: 32, level: 1 })
})

test('the daemon notices a short sleep too', async () => {
  const cat = newCat()
  let minute = 0
  const afterPoll = trackActiveTime({ ...cat.at(0), now: () => cat.timeOf(minute) })
  minute = 10
  afterPoll([])
  cat.turn(0, 11)
  expect((await cat.pet(11)).energy).toBe(32)
})

test.each([
  ['an hour', 60],
  ['three days', 3 * DAY],
  ['ten years', 3650 * DAY],
])('a clock set back by %s, then put right, does no harm', async (_, back) => {
  const cat = newCat()
  cat.turn(0, 10)
  expect((await cat.pet(10)).energy).toBe(50)
  expect((await cat.pet(10 - back)).energy).toBe(50)
  expect((await cat.pet(10 - back, { rebuild: true })).energy).toBe(50)
  cat.turn(10, 20)
  expect((await cat.pet(20)).energy).toBe(100)
  expect((await cat.pet(22, { rebuild: true })).energy).toBe(99)
})

test('days that are lived twice, because the clock went back, are not charged twice', async () => {
  const cat = newCat()
  for (let turn = 0; turn < 100; turn++) cat.turn(turn * 10, turn * 10 + 10)
  const { energy } = await cat.pet(4 * DAY)
  expect(energy).toBe(2620)
  await cat.pet(2 * DAY)
  expect((await cat.pet(2 * DAY + 10)).energy).toBe(energy - 5)
  expect((await cat.pet(4 * DAY + 10)).energy).toBe(energy - 10)
  expect((await cat.pet(4 * DAY + 20, { rebuild: true })).energy).toBe(energy - 15)
})

test('a clock that ran a year ahead does not stop the cat for a year', async () => {
  const cat = newCat()
  await cat.pet(365 * DAY)
  await cat.pet(0)
  cat.turn(0, 10)
  expect((await cat.pet(10)).energy).toBe(50)
})

test('a turn across midnight is shared between the two days', async () => {
  const cat = newCat()
  cat.turn(DAY - 4, DAY + 6)
  await cat.pet(DAY + 46)
  const { days, today } = petReport(cat.at(DAY + 46), [])
  expect(today).toEqual({ workingMs: 6 * MINUTE, waitingMs: 0, turns: 1 })
  expect(days.slice(-3)).toMatchObject([
    { energy: 0, workingMs: 0 },
    { energy: 8, workingMs: 4 * MINUTE, turns: 0 },
    { energy: 30, ...today },
  ])
})
