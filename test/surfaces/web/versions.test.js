import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NO_VERSIONS, versionsAfter } from '../../../src/surfaces/web/versions.ts'

const name = (id) => ({ client: 'claude', id: String(id) })
const update = (fields) => ({ sessions: [], changed: [], warnings: [], reset: false, indexing: null, ...fields })
const versionOf = ({ resets, changes }, id) => `${resets} ${changes[`claude/${id}`]}`

test("a session's version never comes back after a change, however many frames a viewer misses", () => {
  const steps = fc.array(fc.record({ ids: fc.array(fc.nat(300), { maxLength: 60, size: 'max' }), reset: fc.boolean() }))
  const property = fc.property(steps, (all) => {
    let versions = NO_VERSIONS
    const earlier = []
    for (const { ids, reset } of all) {
      earlier.push(versions)
      versions = versionsAfter(versions, update(), update({ changed: ids.map(name), reset }))
      const same = (reset ? [0] : ids).filter((id) =>
        earlier.some((old) => versionOf(old, id) === versionOf(versions, id)),
      )
      expect(same).toEqual([])
      expect(Object.keys(versions.changes).length).toBeLessThanOrEqual(100)
    }
  })
  fc.assert(property, { seed: 16 })
})

test('a session that only goes on is activity, and one that closes or an index that advances is news', () => {
  const working = update({ sessions: [{ ...name(1), state: 'working' }] })
  const next = (after) => versionsAfter(NO_VERSIONS, working, after)
  const changes = { 'claude/1': 1 }
  expect(next({ ...working, changed: [name(1)] })).toEqual({ version: 0, activity: 1, resets: 0, changes })
  expect(next(update())).toEqual({ version: 1, activity: 0, resets: 0, changes })
  expect(next({ ...working, indexing: 0.05 })).toEqual(NO_VERSIONS)
  expect(next({ ...working, indexing: 0.15 })).toMatchObject({ version: 1, resets: 1 })
})
