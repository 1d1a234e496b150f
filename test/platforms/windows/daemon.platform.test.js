import { statSync, utimesSync } from 'node:fs'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { eventually } from '../../support/packages.js'
import { writtenSession } from '../../support/written-session.js'
import { createWindows, NODE } from '../support/wine.js'

const DATA = 'C:\\shared data & 100% é'
const RECORD = `${DATA}\\daemon.json`
const windows = createWindows({ cleanUp: afterAll, variables: { PERCH_HOME: DATA, API_KEY: 'not-for-strangers' } })
const record = () => JSON.parse(windows.read(RECORD))
/** Wine keeps an access list as the file's mode, where administrators are the group. */
const isPrivate = (path) => (statSync(windows.local(path)).mode & 0o007) === 0

/** Gives what the daemon sent before it closed the connection. */
const SEND = `const [pipe, text] = process.argv.slice(1)
net.connect(pipe).on('data', (data) => fs.writeSync(1, data)).on('error', () => {}).write(text)`
const send = (text) => windows.exec([NODE, '-e', SEND, record().socket, text]).stdout

test('the daemon starts, serves the page, answers commands that have its key, and stops', async () => {
  const session = writtenSession(windows)
  session.prompt('Mend the walrus')
  session.save()
  const started = windows.run('start', '--no-desktop', '--port', '0')
  expect(started).toMatchObject({ status: 0, stderr: '' })
  const url = /http:\S+/.exec(started.stdout)[0]
  expect(await (await fetch(url)).text()).toMatch(/<!doctype html>/i)
  expect([DATA, RECORD, windows.home].map(isPrivate)).toEqual([true, true, false])

  // A command that the daemon answers loads no database.
  const spy = windows.write('C:\\spy.js', `process.on('exit', () => console.error(Object.keys(require.cache).join()))`)
  const asked = (...args) => windows.runWith({ env: { NODE_OPTIONS: `-r ${JSON.stringify(spy)}` } }, ...args, '--json')
  await eventually(() => asked('status').stderr).not.toContain('sqlite')
  expect(JSON.parse(asked('find', 'walrus').stdout)).toMatchObject([{ id: session.id }])

  const { keys, build } = record()
  const question = `${JSON.stringify({ question: 'join', input: {}, env: { build } })}\n`
  expect(send(`${keys.command}\n${question}`)).toMatch(new RegExp(`^${keys.daemon}\n.*"url"`))
  for (const text of [question, `${keys.daemon}\n${question}`, '']) expect(send(text)).toBe('')

  expect(windows.run('stop')).toMatchObject({ status: 0, stderr: '' })
  await expect(fetch(url)).rejects.toThrow()
})

test("what has a dead daemon's pipe and pid is told nothing, and is not signalled", async () => {
  const socket = '\\\\.\\pipe\\perch-left'
  const listen = `net.createServer((socket) => {
    socket.on('data', (data) => fs.writeSync(1, data)).on('error', () => {}).write('x'.repeat(36) + '\\n')
  }).listen(process.argv[1], () => fs.writeSync(2, String(process.pid)))`
  const other = windows.start([NODE, '-e', listen, socket])
  onTestFinished(other.stop)
  await eventually(() => other.output().stderr).not.toBe('')
  const { build } = JSON.parse(windows.read('C:\\perch\\dist\\build.json'))
  const keys = { command: 'c'.repeat(36), daemon: 'd'.repeat(36) }

  // The second is as version 0.1.0 wrote it.
  for (const fields of [{ build, keys }, {}]) {
    windows.write(RECORD, JSON.stringify({ pid: Number(other.output().stderr), socket, ...fields }))
    utimesSync(windows.local(RECORD), 1, 1)
    expect(windows.json('status').sessions).toEqual([])
    const { stdout, stderr } = windows.run('stop')
    expect(stdout + stderr).toMatch(/not running|no daemon/i)
  }
  expect(new Set(other.output().stdout.trim().split('\n'))).toEqual(new Set([keys.command]))
  expect(await Promise.race([other.ended, 'runs'])).toBe('runs')
})
