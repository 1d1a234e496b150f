// A repository's watch on macOS and Windows, against a stand-in for fs.watch.
import { realpathSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Ignored } from '../../../src/features/board/watch/ignored.ts'
import { RepositoryWatcher } from '../../../src/features/board/watch/watcher.ts'
import { createSandbox } from '../../support/perch.js'
import { pretendWatches } from '../../support/watch-systems.js'

async function watched(system, platform) {
  const sandbox = createSandbox()
  const files = ['a.ts', 'src/b.ts', 'caf\u00e9/\u00e9t\u00e9.ts'].map((file) => sandbox.write(`work/${file}`, ''))
  for (const file of files) utimesSync(file, 1, 1)
  const root = realpathSync(dirname(files[0]))
  const written = new Set()
  const onChange = (changes) => [...changes.written].map((file) => written.add(file))
  const watcher = new RepositoryWatcher(root, new Ignored(root), { platform, log() {}, onChange })
  onTestFinished(() => watcher.close())
  await watcher.ready
  /** The files told of within so long. */
  async function later(ms) {
    system.pass(ms + 50)
    // It queues behind the check.
    await watcher.refilter()
    await nextTurn()
    return [...written].filter((file) => written.delete(file)).sort()
  }
  await later(1000)
  return { root, watcher, later, write: (file, options) => system.append(join(root, file), 'x', options) }
}

test('on macOS, a write is not lost when another repository begins or ends its watch', async () => {
  const system = pretendWatches('darwin')
  const { write, later } = await watched(system, 'darwin')
  write('a.ts')
  const other = await watched(system, 'darwin')
  expect(await later(0)).toEqual(['a.ts'])
  write('src/new.ts')
  other.watcher.close()
  expect(await later(1000)).toEqual(['src/new.ts'])
})

test('on macOS, events that were merged into their folder, or dropped, are made up for', async () => {
  const system = pretendWatches('darwin')
  const { root, write, later } = await watched(system, 'darwin')
  for (const [file, folder, ms] of [
    ['src/b.ts', 'src', 0],
    ['a.ts', '', 1000],
    ['src/c.ts', '..', 600_000],
  ]) {
    write(file)
    system.drop()
    system.tell(join(root, folder), 'change')
    expect(await later(ms)).toEqual([file])
  }
})

test('on macOS, a name in the other Unicode form is the same file', async () => {
  const system = pretendWatches('darwin')
  const { write, later } = await watched(system, 'darwin')
  const file = 'caf\u00e9/\u00e9t\u00e9.ts'
  system.tell(write(file, { staysOpen: true }).normalize('NFD'), 'change')
  expect(await later(0)).toEqual([file])
})

test('on Windows, a burst that overflows the buffer is made up for', async () => {
  const system = pretendWatches('win32')
  const { root, write, later } = await watched(system, 'win32')
  for (let count = 0; count < 200; count++) system.tell(join(root, `node_modules/${count}`), 'rename')
  write('src/b.ts')
  expect(await later(1000)).toEqual(['src/b.ts'])
})

test.each([true, false])('on Windows, a removed repository is let go of (old libuv: %s)', async (isOld) => {
  const system = pretendWatches('win32', { isOld })
  const { root, write, later } = await watched(system, 'win32')
  system.remove(root)
  expect(await later(0)).toContain('src/b.ts')
  expect(system.watched()).toEqual([])
  write('again.ts')
  expect(await later(30_000)).toEqual(['again.ts'])
})
