// Tests from another process whether a mount answers: a call that hangs cannot be cancelled, and even on another
// thread it keeps Node from exiting. That process waits for as long as the mount does, and keeps a marker file
// meanwhile. So a dead mount costs one process and one timeout, however many commands meet it.

import { closeSync, mkdirSync, openSync, rmSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, parse } from 'node:path'
import { codeOf } from '../../model/errors.ts'

const ANSWER_MS = 2000
const HEARTBEAT_MS = 1000
/** A marker that is left alone for this long has lost its process. */
const ABANDONED_MS = 10_000
const POLL_MS = 2

/**
 * The marker is empty during the wait, has a length once the wait is over, and is removed at the answer.
 * `statfs`, because `stat` may be answered from a cache. SIGKILL, because an exit would wait for the call.
 */
const PROBE = `// perch: waits for a mount to answer
const fs = require('node:fs')
const [, point, marker] = process.argv
const file = fs.openSync(marker, 'r+')
const answers = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']
const end = () => process.kill(process.pid, 'SIGKILL')
const giveUp = () => fs.ftruncateSync(file, 1)
const ask = () => fs.promises.statfs(point).catch(() => fs.promises.readdir(point)).then(answered, failed)
const answered = () => (fs.rmSync(marker, { force: true }), end())
const failed = ({ code }) => (answers.includes(code) ? answered() : (giveUp(), setTimeout(ask, ${HEARTBEAT_MS})))
process.on('uncaughtException', end)
setTimeout(giveUp, ${ANSWER_MS})
setInterval(() => (fs.fstatSync(file).nlink ? fs.futimesSync(file, new Date(), new Date()) : end()), ${HEARTBEAT_MS})
ask()`

/** Whether the mount at `point` answers. Every process that asks about it must name the same `marker`. */
export function probe(point: string, marker: string): boolean {
  const pause = new Int32Array(new SharedArrayBuffer(4))
  try {
    if (stateOf(marker) === 'abandoned') rmSync(marker, { force: true })
    if (stateOf(marker) === 'absent') start(point, marker)
    let state = stateOf(marker)
    for (; state === 'waiting'; state = stateOf(marker)) Atomics.wait(pause, 0, 0, POLL_MS)
    return state === 'absent'
  } catch {
    return false
  }
}

function stateOf(marker: string): 'absent' | 'waiting' | 'silent' | 'abandoned' {
  const stats = statSync(marker, { throwIfNoEntry: false })
  if (!stats) return 'absent'
  if (Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_MS) return 'abandoned'
  return stats.size > 0 ? 'silent' : 'waiting'
}

function start(point: string, marker: string): void {
  mkdirSync(dirname(marker), { recursive: true, mode: 0o700 })
  try {
    closeSync(openSync(marker, 'wx', 0o600))
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return
    throw error
  }
  // Required here, not imported: most runs start no program, and the module takes milliseconds to load.
  const { spawn }: typeof import('node:child_process') = createRequire(process.execPath)('node:child_process')
  const options = { cwd: parse(process.execPath).root, detached: true, stdio: 'ignore', windowsHide: true } as const
  spawn(process.execPath, ['-e', PROBE, point, marker], options)
    .on('error', () => {})
    .unref()
}
