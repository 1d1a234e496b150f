// Stands in for fs.watch as libuv has it on macOS (src/unix/fsevents.c and kqueue.c) and Windows (src/win/fs-event.c).
// The files are real. Their events wait until `deliver`, as they do for the stream's latency or a busy loop.
import { EventEmitter } from 'node:events'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { basename, dirname, relative, sep } from 'node:path'
import { onTestFinished, vi } from 'vitest'

const MOST_PATHS = 4096
const BUFFER_BYTES = 4096

/** `isOld` is libuv before 1.49, as in Node 20. Timers are faked, and `pass` moves them. */
export function pretendWatches(platform, { isOld = false } = {}) {
  const isMac = platform === 'darwin'
  const handles = new Set()
  let waiting = []
  const folders = () => [...handles].filter(({ isFolder }) => isFolder)
  const fail = (handle, code) => {
    handle.close()
    handle.emit('error', Object.assign(new Error(code), { code }))
  }
  function restart({ isFolder }) {
    if (!isMac || !isFolder) return
    system.restarts++
    waiting = waiting.filter(({ handle }) => !handle.isFolder)
  }
  const spy = vi.spyOn(fs, 'watch').mockImplementation((path, ...rest) => {
    const stats = fs.statSync(path)
    const handle = Object.assign(new EventEmitter(), {
      real: fs.realpathSync(path),
      inode: stats.ino,
      isFolder: stats.isDirectory(),
      isRecursive: rest[0].recursive === true,
      listener: rest.at(-1),
      close: () => handles.delete(handle) && restart(handle),
    })
    handles.add(handle)
    restart(handle)
    return handle
  })
  syncBuiltinESMExports()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'] })
  onTestFinished(() => {
    vi.useRealTimers()
    spy.mockRestore()
    syncBuiltinESMExports()
  })

  /** FSEvents goes by the path. A handle of Windows or kqueue stays with what it opened. */
  const isInPlace = (handle) =>
    (isMac && handle.isFolder) || fs.statSync(handle.real, { throwIfNoEntry: false })?.ino === handle.inode
  function tell(real, kind) {
    for (const handle of folders().filter(isInPlace)) {
      const name = relative(handle.real, real)
      if (name.startsWith('..') || (!handle.isRecursive && name.includes(sep))) continue
      if (name) waiting.push({ handle, kind, name })
      else if (isMac && !isOld) waiting.push({ handle, kind: 'change', name: basename(real) })
    }
  }
  const realOf = (path) => fs.realpathSync(dirname(path)) + sep + basename(path)

  const system = {
    /** How often the stream of macOS was replaced. */
    restarts: 0,
    watched: () => folders().map(({ real }) => real),
    tell,
    /** A write to a file that stays open reaches no folder's watch. */
    append(path, text = '{}\n', { staysOpen = false } = {}) {
      const missing = []
      for (let each = path; !fs.existsSync(each); each = dirname(each)) missing.unshift(each)
      fs.mkdirSync(dirname(path), { recursive: true })
      fs.appendFileSync(path, text)
      for (const each of missing) tell(realOf(each), 'rename')
      if (!staysOpen) tell(realOf(path), 'change')
      for (const handle of isMac ? handles : []) {
        if (handle.real === realOf(path) && isInPlace(handle))
          waiting.push({ handle, kind: 'change', name: basename(path) })
      }
      return path
    },
    move(from, to) {
      fs.renameSync(from, to)
      for (const each of [from, to]) tell(realOf(each), 'rename')
    },
    remove(path) {
      const real = realOf(path)
      fs.rmSync(path, { recursive: true })
      tell(real, 'rename')
      for (const handle of isMac ? [] : folders()) if (handle.real === real) handle.isRemoved = true
    },
    /** As macOS does under load. libuv leaves out the event that says so. */
    drop: () => void waiting.splice(0),
    deliver() {
      if (isMac && folders().length > MOST_PATHS) for (const handle of folders()) fail(handle, 'EMFILE')
      const events = waiting.splice(0)
      for (const handle of [...handles]) {
        const own = events.filter((each) => each.handle === handle)
        const bytes = own.reduce((sum, { name }) => sum + 12 + 2 * name.length, 0)
        const told = !isMac && bytes > BUFFER_BYTES ? [{ kind: 'change', name: null }] : own
        for (const { kind, name } of told) if (handles.has(handle)) handle.listener(kind, name)
        if (handle.isRemoved && isOld) fail(handle, 'EPERM')
        for (let count = 0; handle.isRemoved && handles.has(handle); count++) {
          if (count > 100) throw new Error('the watch of a removed folder was left to spin')
          handle.listener('rename', `\\\\?\\C:${handle.real}`)
        }
      }
    },
    pass(ms) {
      system.deliver()
      vi.advanceTimersByTime(ms)
    },
  }
  return system
}
