// A client's sample in a home of its own, for the clients that were never run here.
import { utimesSync } from 'node:fs'
import { onTestFinished, vi } from 'vitest'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { conversationOf } from '../../src/engine/sessions/conversation.ts'
import { endedSession } from '../../src/engine/sessions/record.ts'
import { filteredKeys } from '../../src/engine/store/filter.ts'
import { sessionAt } from '../../src/engine/store/sessions.ts'
import { createSandbox, fakeMachine } from './perch.js'
import { samplesOf } from './samples.js'
import { jsonLines } from './sessions.js'

export const sampleId = (digit) => `0000000${digit}-aaaa-4bbb-8ccc-00000000000${digit}`

/** Sets the clock forward: a record from the future would lose its time. */
function reach(at) {
  vi.setSystemTime(Math.max(at, Date.now()))
  onTestFinished(() => vi.useRealTimers())
}

export function sampled(client, variables) {
  const sandbox = createSandbox({ variables })
  const [{ unpack, expected }] = samplesOf(client)
  unpack(sandbox.home)
  return {
    ...sandbox,
    expected,
    index: () => updateIndex(sandbox.open()),
    /** By id, each with its conversation. */
    async sessions() {
      const perch = sandbox.open()
      await updateIndex(perch)
      const all = filteredKeys(perch.store, { client }).map((key) => ({
        ...endedSession(sessionAt(perch.store, key), perch),
        ...conversationOf(perch, key),
      }))
      return Object.fromEntries(all.map((session) => [session.id, session]))
    },
    appendAt(at, path, ...records) {
      reach(at)
      const file = sandbox.append(path, jsonLines(records))
      utimesSync(file, at / 1000, at / 1000)
    },
    async openAt(now, processes) {
      reach(now)
      return (await sandbox.status({ machine: fakeMachine(processes), now })).sessions
    },
  }
}
