// What every adapter promises. docs/clients.md lists the same.

import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join, relative } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { CLIENTS } from '../../src/clients/index.ts'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { readLines } from '../../src/engine/ingest/read-lines.ts'
import { conversationOf } from '../../src/engine/sessions/conversation.ts'
import { resumeLaunch } from '../../src/engine/sessions/record.ts'
import { allRecords } from '../../src/engine/sessions/work.ts'
import { filteredKeys } from '../../src/engine/store/filter.ts'
import { fragmentsOf } from '../../src/engine/store/fragments.ts'
import { sessionAt } from '../../src/engine/store/sessions.ts'
import { parseObject } from '../../src/model/json.ts'
import { commandLine } from '../../src/model/shell.ts'
import { editOf, editsIn } from '../../src/model/work/resolve.ts'
import { lister } from '../../src/system/files.ts'
import { FORMATS } from '../support/parsers.js'
import { createSandbox, fakeMachine } from '../support/perch.js'
import { samplesOf } from '../support/samples.js'

const SEED = 6
const AWKWARD = `a b'c"d $(touch ran) \`touch ran\`; touch ran & *\\`
const UNKNOWN = [{}, { type: 'from-the-future' }, { type: 'constructor' }, { future: { text: 'x'.repeat(3000) } }]

/** The sample in a home of its own. */
function setUp(client, sample, variables) {
  const sandbox = createSandbox({ variables })
  sample.unpack(sandbox.home)
  const perch = sandbox.open()
  const root = client.defaultRoot(perch.env)
  const sources = client
    .sources(root, lister(), perch.env)
    .filter(({ path }) => fs.statSync(path, { throwIfNoEntry: false })?.isFile())
    .map(({ path, format }) => ({ path, format: FORMATS[client.name][format], bytes: fs.readFileSync(path) }))
  // Whole seconds, which `keepingTime` can put back exactly.
  for (const { path } of sources) {
    const seconds = Math.floor(fs.statSync(path).mtimeMs / 1000)
    fs.utimesSync(path, seconds, seconds)
  }
  const logs = sources.filter(({ path, format }) => format.kind === 'lines' && !path.endsWith('.zst'))
  return { sandbox, perch, root, sources, logs }
}

/** All that perch knows of the client's sessions, in terms that do not depend on the home folder. */
async function readAll(client, perch, options) {
  expect((await updateIndex(perch, options)).problems).toEqual([])
  const isUntimed = Object.values(FORMATS[client.name]).some(({ untimed }) => untimed)
  const sessions = filteredKeys(perch.store, { client: client.name }).map((session) => {
    const { key, ...row } = sessionAt(perch.store, session)
    const { messages, ...conversation } = conversationOf(perch, key)
    if (isUntimed) conversation.filesWritten.sort()
    return [row.id, { ...row, ...conversation, messages: isUntimed ? withoutTimes(messages) : messages }]
  })
  return JSON.parse(JSON.stringify(Object.fromEntries(sessions)).replaceAll(perch.env.home, '~'))
}

/** A record with no time gets the file's if a read ends at it, and times decide where a subagent's messages stand. */
function withoutTimes(messages) {
  return messages.map(({ at, ...message }) => message).sort((a, b) => a.subagent - b.subagent)
}

/** As the driver reads a log that grows by these pieces, with the cursor stored in between. */
function eventsOf({ path, format }, pieces) {
  let [events, cursor] = [[], undefined]
  fs.writeFileSync(path, '')
  for (const piece of pieces) {
    fs.appendFileSync(path, piece)
    const result = readLines(path, format, cursor, (continues) => {
      if (!continues) events = []
      // Where the records have no time, an event has the file's as it was at that read.
      return (fragment, event) => events.push(JSON.stringify([fragment, format.untimed ? { ...event, at: 0 } : event]))
    })
    cursor = JSON.parse(JSON.stringify(result.cursor))
  }
  return events
}

function filesUnder(folder) {
  // Every reader of a database that is open notes itself in the -shm file.
  const paths = fs.readdirSync(folder, { recursive: true }).filter((path) => !path.endsWith('-shm'))
  const files = paths.filter((path) => fs.statSync(join(folder, path)).isFile())
  return Object.fromEntries(files.map((path) => [path, fs.readFileSync(join(folder, path), 'base64')]))
}

/** A time that only the file system gives is no part of what the file says. */
function keepingTime(path, change) {
  const { atime, mtime } = fs.statSync(path)
  change()
  fs.utimesSync(path, atime, mtime)
}

describe.each(CLIENTS.map((client) => [client.name, client]))('%s', (_, client) => {
  const samples = samplesOf(client.name)

  test('has a sample with sessions in it, and a recording of each version that it says was run', () => {
    expect(samples.flatMap(({ expected }) => expected.sessions)).not.toEqual([])
    const recorded = samples.filter(({ timeline }) => timeline).map(({ expected }) => expected.version)
    expect(recorded).toEqual(expect.arrayContaining([...client.support.ran]))
  })

  test('declares hooks only if it can install and read them', () => {
    const { withHooks, withoutHooks } = client.support
    expect(Boolean(client.wiring && client.hooks)).toBe(withHooks !== null)
    expect(withHooks ?? withoutHooks).toEqual(expect.arrayContaining([...withoutHooks]))
  })

  test('where it is not installed, has no sessions and does not look through the processes', async () => {
    const { env } = createSandbox().open()
    const machine = { ...fakeMachine(), processes: vi.fn(() => []) }
    expect(await client.presence(client.defaultRoot(env), machine, env)).toEqual([])
    expect(machine.processes).not.toHaveBeenCalled()
  })

  describe.each(samples.map((sample) => [sample.name, sample]))('%s', (_, sample) => {
    const ids = sample.expected.sessions.map(({ id }) => id).sort()

    test('has each edit once in its conversation, on the message of its file or of its command', async () => {
      const { perch } = setUp(client, sample)
      await updateIndex(perch)
      for (const key of filteredKeys(perch.store, { client: client.name })) {
        const { messages } = conversationOf(perch, key, { diffs: true })
        const records = allRecords(perch.store, fragmentsOf(perch.store, key))
        const recorded = editsIn(records, sessionAt(perch.store, key).cwd ?? undefined).map(editOf)
        const sorted = (edits) => edits.map(({ call, at, ...edit }) => JSON.stringify(edit)).sort()
        expect(sorted(messages.flatMap(({ edits = [] }) => edits))).toEqual(sorted(recorded))
        for (const { text, edits } of messages.filter(({ kind }) => kind === 'file'))
          expect(edits.map(({ how, path }) => [how, path.endsWith(text)])).toEqual([['edit', true]])
      }
    })

    test('gives exactly the expected sessions, from the folder that its variable names if it has one', async () => {
      const { sandbox, perch, root } = setUp(
        client,
        sample,
        client.rootVariable && { [client.rootVariable]: '~/moved' },
      )
      if (client.rootVariable) {
        const moved = join(sandbox.home, 'moved', client.rootName ?? '')
        fs.mkdirSync(dirname(moved), { recursive: true })
        fs.renameSync(root, moved)
      }
      expect(Object.keys(await readAll(client, perch)).sort()).toEqual(ids)
    })

    test('a file that is written anew after any record loses no edit', () => {
      for (const { path, format, bytes } of setUp(client, sample).logs) {
        const records = String(bytes)
          .split('\n')
          .flatMap((line) => parseObject(line) ?? [])
        const editsIn = (...files) => {
          let [edits, session, state] = [[], undefined, undefined]
          const emit = (fragment, event) => {
            session = fragment.session
            if (event.type === 'fileWritten') edits.push(event.path)
          }
          for (const file of files) {
            state = format.start(path, session, state && JSON.parse(JSON.stringify(state)))
            for (const record of file) format.read(record, state, emit)
          }
          return edits
        }
        const whole = editsIn(records)
        for (const at of whole.length > 0 ? records.keys() : []) {
          expect(editsIn(records.slice(0, at), records.slice(at)), `${path}:${at}`).toEqual(whole)
        }
      }
    })

    test('a file read in any two pieces gives the same as read whole', async () => {
      const { sandbox, perch, sources, logs } = setUp(client, sample)
      const whole = await readAll(client, perch)

      const later = { ...createSandbox().open(), env: perch.env, roots: perch.roots }
      const shares = fc.sample(fc.nat(100), { seed: SEED, numRuns: sources.length })
      for (const [index, { path, bytes }] of sources.entries()) {
        keepingTime(path, () => fs.truncateSync(path, Math.floor((bytes.length * shares[index]) / 100)))
      }
      await updateIndex(later)
      for (const { path, bytes } of sources) {
        keepingTime(path, () => fs.appendFileSync(path, bytes.subarray(fs.statSync(path).size)))
      }
      expect(await readAll(client, later)).toEqual(whole)

      for (const log of logs) {
        const { bytes, path } = log
        const events = eventsOf(log, [bytes])
        const ends = [...bytes.toString('latin1').matchAll(/\n/g)].map(({ index }) => index)
        const cuts = fc.oneof(fc.nat(bytes.length), fc.constantFrom(0, ...ends, ...ends.map((end) => end + 1)))
        for (const cut of fc.sample(cuts, { seed: SEED, numRuns: 12 })) {
          const label = `${relative(sandbox.home, path)} cut at ${cut}`
          expect(eventsOf(log, [bytes.subarray(0, cut), bytes.subarray(cut)]), label).toEqual(events)
        }
      }
    })

    test("a second read changes nothing, and no read changes the client's files", async () => {
      const { perch, root, sources } = setUp(client, sample)
      const files = filesUnder(root)
      const first = await readAll(client, perch)
      expect(await updateIndex(perch)).toMatchObject({ files: 0, sessions: new Set() })
      for (const { path, bytes } of sources) keepingTime(path, () => fs.writeFileSync(path, bytes))
      expect(await readAll(client, perch)).toEqual(first)
      expect(await readAll(client, perch, { rebuild: true })).toEqual(first)
      expect(filesUnder(root)).toEqual(files)
    })

    test('unknown records, fields and files are passed over', async () => {
      const { sandbox, perch, sources, logs } = setUp(client, sample)
      const known = await readAll(client, perch)
      const extra = UNKNOWN.map((record) => `${JSON.stringify(record)}\n`).join('')
      for (const { path, bytes } of logs) {
        keepingTime(path, () => fs.writeFileSync(path, bytes.toString().replaceAll('\n', `\n${extra}`)))
      }
      for (const { path, bytes } of sources.filter(({ path }) => path.endsWith('.json'))) {
        keepingTime(path, () => fs.writeFileSync(path, bytes.toString().replace(/^\s*\{/, '{"fromTheFuture":[{}],')))
      }
      for (const { path } of sources) sandbox.write(join(dirname(path), 'from-the.future'), extra)
      const fresh = { ...createSandbox().open(), env: perch.env, roots: perch.roots }
      expect(await readAll(client, fresh)).toEqual(known)
    })

    test('the resume command stays text', async () => {
      const { sandbox, perch } = setUp(client, sample)
      await updateIndex(perch)
      const rows = filteredKeys(perch.store, { client: client.name }).map((key) => sessionAt(perch.store, key))
      const row = rows.find((each) => resumeLaunch(each, perch))
      expect(Boolean(row), 'a client that can be started has a session to resume').toBe(client.start !== null)
      if (!row) return

      const cwd = join(sandbox.home, AWKWARD)
      fs.mkdirSync(cwd)
      const awkward = { cwd, source: join(cwd, row.source), root: join(cwd, client.rootName ?? '') }
      const launches = [row.id, AWKWARD].flatMap((id) => resumeLaunch({ ...row, ...awkward, id }, perch) ?? [])
      expect(launches).not.toEqual([])
      for (const launch of launches) {
        const [program, ...args] = launch.argv
        fs.chmodSync(sandbox.write(`bin/${program}`, `#!/bin/sh\nprintf '%s\\n' "$PWD" "$@"\n`), 0o755)
        const env = { PATH: `${join(sandbox.home, 'bin')}:/usr/bin:/bin` }
        const { stdout } = spawnSync('/bin/sh', ['-c', commandLine(launch, 'linux')], { cwd, env, encoding: 'utf8' })
        expect(stdout).toBe([cwd, ...args, ''].join('\n'))
      }
      expect(fs.readdirSync(cwd)).toEqual([])
      expect(resumeLaunch({ ...row, id: '--yolo' }, perch)).toBeNull()
    })
  })
})
