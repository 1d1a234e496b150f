// A damaged record costs that record at most.
import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { readLines } from '../../src/engine/ingest/read-lines.ts'
import { packChunks } from '../../src/engine/store/chunks.ts'
import { noActivity } from '../../src/model/activity.ts'
import { applyEvent, newFragment } from '../../src/model/fragment.ts'
import { applyHook } from '../../src/model/hooks.ts'
import { parseObject } from '../../src/model/json.ts'
import { answersOf, PATIENCE } from '../support/faults.js'
import {
  distinctPlaces,
  EVERY_SAMPLE,
  ODD_VALUES,
  picker,
  placesIn,
  rewrite,
  runs,
  unpacked,
  valueAt,
  withValue,
} from '../support/fuzz.js'
import { spoolHook } from '../support/hooks.js'
import { IS_LONG } from '../support/perch.js'
import { loadRecording } from '../support/recordings.js'

const YEAR_2100 = Date.UTC(2100, 0)
const ODD_CELLS = [null, '', 'x', '\0', -1, 0.5, 1e300, 2n ** 63n - 1n, 2n ** 31n, Buffer.from([255, 0]), '[]', '{']

/** For the clients that were never recorded: all but Cursor have the first client's shape. */
const BORROWED_HOOKS = [
  ...loadRecording('claude').hooks.map(({ payload: { transcript_path, ...payload } }) => ({ payload })),
  { payload: { conversation_id: 'a', hook_event_name: 'beforeSubmitPrompt', prompt: 'b', workspace_roots: ['/c'] } },
]

const recordsIn = (path) => fs.readFileSync(path, 'utf8').split('\n').map(parseObject).filter(Boolean)
const logsAmong = (sources) => sources.filter(({ format }) => format.kind === 'lines')

/** Each field with one odd value, or in a long run with all. */
function* mutations(records) {
  const pick = picker()
  for (const [index, place] of distinctPlaces(records)) {
    for (const odd of IS_LONG ? ODD_VALUES : [pick(ODD_VALUES)]) {
      yield { index, text: withValue(records[index], place, odd), label: `${place.join('.')} = ${odd.slice(0, 40)}` }
    }
  }
}

/** What went wrong, if `fold` throws or leaves something that cannot be stored. */
function faultOf(fold) {
  const pending = newFragment()
  try {
    const state = fold(pending)
    JSON.stringify([state, pending.summary, packChunks(pending.entries)])
    const { startedAt, updatedAt } = pending.summary
    return startedAt >= 0 && updatedAt < YEAR_2100 ? [] : [`times ${startedAt}, ${updatedAt}`]
  } catch (error) {
    return [error.stack.split('\n').slice(0, 4).join()]
  }
}

describe.each(EVERY_SAMPLE)('%s', (_, client, sample) => {
  test('no value in any field makes a reader throw', PATIENCE, async () => {
    const { sources, root } = unpacked(client, sample)
    const faults = []
    // The state before each record, so that a mutation costs three reads and not a whole file's.
    const steps = logsAmong(sources).flatMap(({ path, format }) => {
      const state = format.start(path)
      return recordsIn(path).map((record, index, all) => {
        const before = JSON.stringify(state)
        format.read(record, state, () => {})
        return { format, before, record, after: all.slice(index + 1, index + 3) }
      })
    })
    for (const { index, text, label } of mutations(steps.map(({ record }) => record))) {
      const { format, before, after } = steps[index]
      const fault = faultOf((pending) => {
        const state = JSON.parse(before)
        const skimmed = format.skim?.(Buffer.from(text), state)
        for (const record of [skimmed ?? JSON.parse(text), ...after]) {
          format.read(record, state, (_, event) => applyEvent(pending, event))
        }
        return state
      })
      faults.push(...fault.map((what) => `${label}: ${what}`))
    }

    const readHook = await client.hooks?.parser()
    const payloads = client.hooks ? (sample.hooks ?? BORROWED_HOOKS).map(({ payload }) => payload) : []
    for (const { text, label } of mutations(payloads)) {
      const fault = faultOf((pending) => {
        const hook = readHook(JSON.parse(text), { event: undefined, root, activityOf: noActivity })
        if (hook) applyHook(pending, hook, { at: 1, digest: '' })
      })
      faults.push(...fault.filter((what) => !/names no session/.test(what)).map((what) => `${label}: ${what}`))
    }
    expect(faults).toEqual([])
    expect({}.polluted).toBeUndefined()
  })

  test('with damage all through its files and hooks, every file is read and every answer given', PATIENCE, async () => {
    const pick = picker()
    const isHit = () => pick([true, false, false, false])
    const damaged = (record) => {
      const place = isHit() && pick(placesIn(record))
      return place ? withValue(record, place, pick(ODD_VALUES)) : JSON.stringify(record)
    }
    for (let round = 0; round < runs(1); round++) {
      const { sandbox, perch, files } = unpacked(client, sample)
      for (const path of files) rewrite(path, damaged, (value) => (isHit() && isHit() ? pick(ODD_CELLS) : value))
      for (const { payload, at } of sample.hooks?.slice(0, 40) ?? []) {
        const file = spoolHook(sandbox, payload, { client: client.name, at })
        rewrite(file, (record) => (record.order ? JSON.stringify(record) : damaged(record)))
      }
      const { problems } = await updateIndex(perch)
      // A file that is one record, or whose only header is hit, has nothing else to lose.
      expect(problems.filter(({ message }) => !/not a session of|header is not JSON/.test(message))).toEqual([])
      for (const session of Object.values(answersOf({ ...sandbox, queries: ['the', 'x'] }).sessions)) {
        expect(session.updatedAt).toBeLessThan(YEAR_2100)
      }
      await sandbox.status()
    }
  })

  test('a record that is appended to a cut one is still read', PATIENCE, () => {
    const pick = picker()
    const eventsIn = ({ path, format }, lines) => {
      const events = []
      fs.writeFileSync(path, `${lines.join('\n')}\n`)
      // A long line's output may be skipped.
      const keep = (ref, { output, ...event }) => events.push([ref, event])
      readLines(path, { ...format, untimed: false }, undefined, () => keep)
      return events
    }
    const { sources } = unpacked(client, sample)
    for (const log of logsAmong(sources)) {
      const lines = fs.readFileSync(log.path, 'utf8').split('\n').filter(parseObject)
      for (let round = 0; round < runs(2) && lines.length > 1; round++) {
        const at = pick([...lines.keys()].slice(1))
        const [before, cut, next, after] = [lines.slice(0, at - 1), lines[at - 1], lines[at], lines.slice(at + 1)]
        // Within a text, where nothing else could come next.
        const stump = `${cut.slice(0, pick([...cut.matchAll(/":"/g)])?.index ?? 1)}":"${pick(['', 'long '.repeat(300)])}${pick(['cut sho', 'cut, ', 'cut:'])}`
        const clean = eventsIn(log, [...before, next, ...after])
        expect(eventsIn(log, [...before, stump + next, ...after]), stump).toEqual(clean)
        expect(eventsIn(log, [...before, '\0'.repeat(99) + next, ...after])).toEqual(clean)
        expect(eventsIn(log, [...before, cut + next, ...after]), cut).toEqual(eventsIn(log, lines))
      }
    }
    expect(sources).not.toEqual([])
  })

  // Nothing is timed: a pattern that backtracks takes hours over these, and runs into the test's own timeout.
  test('long runs of one thing in any text are read through', PATIENCE, () => {
    const pick = picker()
    const units = [' ', '\n', '/', 'a', '-', '<a>', '\\', '=1', '\u001b[']
    const { sources } = unpacked(client, sample)
    const steps = logsAmong(sources).flatMap((log) => recordsIn(log.path).map((record) => ({ ...log, record })))
    for (const [index, place] of distinctPlaces(steps.map(({ record }) => record))) {
      const { path, format, record } = steps[index]
      const text = valueAt(record, place)
      if (typeof text !== 'string' || !text.includes(' ')) continue
      for (const unit of IS_LONG ? [...units, text.slice(0, 40)] : [pick(units)]) {
        const long = JSON.stringify(`${text.slice(0, 40)}${unit.repeat(200_000 / unit.length)}.${text}`)
        const first = steps.find((step) => step.path === path).record
        const fault = faultOf((pending) => {
          const state = format.start(path)
          for (const each of [first, JSON.parse(withValue(record, place, long))]) {
            format.read(each, state, (_, event) => applyEvent(pending, event))
          }
        })
        expect(fault).toEqual([])
      }
    }
    expect(sources).not.toEqual([])
  })
})
