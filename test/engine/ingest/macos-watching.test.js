// On macOS a folder's watcher hears nothing of writes to a file that stays open, such as a Codex rollout.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { expect, onTestFinished, test, vi } from 'vitest'
import { HistoryWatch } from '../../../src/engine/ingest/history-watch.ts'
import { eventually } from '../../support/board.js'
import { createSandbox } from '../../support/perch.js'
import { addCodex } from '../../support/sessions.js'

function watchAsMacos() {
  const { watch } = fs
  const spy = vi.spyOn(fs, 'watch').mockImplementation((path, listener) => {
    const isFolder = fs.statSync(path).isDirectory()
    return watch(path, (kind, name) => (isFolder && kind === 'change') || listener(kind, name))
  })
  syncBuiltinESMExports()
  onTestFinished(() => {
    spy.mockRestore()
    syncBuiltinESMExports()
  })
  return spy
}

test('a write to an open file is seen, whether the file is older than the watch or newer', async () => {
  const spy = watchAsMacos()
  const sandbox = createSandbox()
  const { env, roots } = sandbox.open()
  const watch = new HistoryWatch({ ...env, platform: 'darwin' }, { onChange() {}, onFailure: expect.unreachable })
  onTestFinished(() => watch.close())
  const taken = () => eventually(() => watch.take(roots).map(({ path }) => path))
  for (const at of [1e12, 2e12]) {
    const { path } = addCodex(sandbox, { at })
    await taken().toContain(path)
    sandbox.append(path, '{}\n')
    await taken().toEqual([path])
    expect(spy).toHaveBeenCalledWith(path, expect.any(Function))
  }
})
