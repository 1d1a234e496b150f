// The histories' watch on macOS and Windows, against a stand-in for fs.watch.
import { mkdirSync, realpathSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { HistoryWatch } from '../../../src/engine/ingest/history-watch.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { folderWatch } from '../../../src/system/tree-folder-watch.ts'
import { createSandbox } from '../../support/perch.js'
import { addCodex } from '../../support/sessions.js'
import { pretendWatches } from '../../support/watch-systems.js'

const idOf = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`

function watching(platform, options, prepare = () => {}) {
  const sandbox = createSandbox()
  const top = dirname(sandbox.write('.claude/settings.json', '{}'))
  const transcript = (project, number) => join(top, 'projects', `p${project}`, `${idOf(number)}.jsonl`)
  prepare({ sandbox, top, transcript })
  const { env, roots } = sandbox.open()
  const system = pretendWatches(platform, options)
  let isDue = true
  const events = { onChange: () => (isDue = true), onFailure: expect.unreachable }
  const watch = new HistoryWatch({ ...env, platform }, events)
  const other = folderWatch(platform, { onChange() {}, onFailure: expect.unreachable })
  onTestFinished(() => {
    watch.close()
    other.watchOnly([])
  })
  /** Takes only when told of a change. */
  function take(inUse) {
    if (!isDue && !inUse) return []
    isDue = false
    return watch.take(roots, inUse).map(({ path }) => path)
  }
  function later(ms) {
    system.pass(ms)
    return take()
  }
  const settle = () => [0, 2000, 2000, 2000].flatMap(later)
  settle()
  take([])
  return { sandbox, top, transcript, system, other, take, later, settle }
}

describe.each([
  ['darwin', { isOld: true }],
  ['darwin', { isOld: false }],
  ['win32', { isOld: true }],
  ['win32', { isOld: false }],
])('%s %j', (platform, options) => {
  test('new projects are seen at once and take no watch, and the home folder has none', () => {
    const { top, transcript, system, later, settle } = watching(platform, options)
    const { restarts } = system
    for (let project = 0; project < 4; project++) {
      const path = system.append(transcript(project, project))
      expect(later(0)).toContain(path)
    }
    expect([system.watched(), system.restarts, settle()]).toEqual([[realpathSync(top)], restarts, []])
  })

  test('a write to a file that stays open is seen, in a new session and in an old one that is resumed', () => {
    let old
    const { sandbox, system, take, later } = watching(platform, options, ({ sandbox }) => {
      old = addCodex(sandbox, { at: 1e12 }).path
      utimesSync(old, 1, 1)
      for (let count = 1; count <= LIMITS.historyFiles; count++) addCodex(sandbox, { at: 1e12 + count })
    })
    const fresh = addCodex(sandbox, { at: 2e12 }).path
    system.tell(realpathSync(fresh), 'rename')
    expect(later(0)).toContain(fresh)
    take([old])
    take([old])
    for (const path of [fresh, old]) system.append(path, '{}\n', { staysOpen: true })
    expect(later(1000).sort()).toEqual([fresh, old].sort())
  })

  test("a client's folder may be removed, moved away and made again", () => {
    const { top, transcript, system, settle, later } = watching(platform, options)
    for (const [number, leave] of [() => system.move(top, `${top}.old`), () => system.remove(top)].entries()) {
      const before = system.append(transcript(0, 9))
      settle()
      leave()
      expect(settle()).toContain(before)
      expect(system.watched()).toEqual([])
      const path = system.append(transcript(0, number))
      expect(settle()).toContain(path)
      system.append(path)
      expect(later(0)).toContain(path)
    }
  })

  test('a folder behind a symlink is followed, under the name that perch knows', () => {
    const { transcript, system, later } = watching(platform, options, ({ sandbox, top }) => {
      symlinkSync(dirname(sandbox.write('Cafe\u0301/notes', '')), join(top, 'projects'), 'junction')
    })
    const path = system.append(transcript(1, 1))
    expect(later(0)).toContain(path)
  })

  test('no write is missed, whatever bursts and other watches come between', () => {
    const { top, transcript, system, other, take, later } = watching(platform, options)
    const elsewhere = join(dirname(top), 'elsewhere')
    mkdirSync(elsewhere)
    const [written, read] = [new Set(), new Map()]
    const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size
    const note = (paths) => paths.map((path) => read.set(path, sizeOf(path)))
    const steps = {
      write: (number) => written.add(system.append(transcript(number % 7, number))),
      watch: (number) => other.watchOnly(number % 2 ? [elsewhere] : []),
      burst: () => Array.from({ length: 150 }, (_, n) => system.tell(join(realpathSync(top), `cache/${n}`), 'rename')),
      deliver: () => system.deliver(),
      take: () => note(take()),
      wait: (number) => note(later(number)),
    }
    const step = fc.tuple(fc.constantFrom('write', ...Object.keys(steps)), fc.nat(200))
    const property = fc.property(fc.array(step, { maxLength: 12 }), (list) => {
      for (const [name, number] of list) steps[name](number)
      for (const ms of [0, 1000]) note(later(ms))
      expect([...written].filter((path) => read.get(path) !== sizeOf(path))).toEqual([])
    })
    fc.assert(property, { seed: 17, numRuns: 15, endOnFailure: true })
  })
})

test('on macOS, a change to a folder stands for all that is in it', () => {
  const { transcript, system, later, settle } = watching('darwin')
  system.append(transcript(1, 1))
  settle()
  const path = system.append(transcript(1, 2))
  system.drop()
  system.tell(realpathSync(dirname(dirname(path))), 'change')
  expect(later(0)).toContain(path)
})
