// Replays test/live/drive/codex-app.sh: the real app server's files, log, hooks and processes at each checkpoint.
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeLog } from '../../support/codex.js'
import { hookFeed } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const { timeline, hooks, log, cutTo, unpack } = loadRecording('apps/codex-app')
const rows = log('log')

/** What each system tells of the same processes. */
const SYSTEMS = {
  Linux: fakeMachine,
  // It withholds the environment of its own shells and tools.
  macOS: (processes) =>
    fakeMachine(processes.map((each) => (each.name === 'codex' ? each : { ...each, variables: {} }))),
  Windows(processes) {
    const machine = fakeMachine(processes.map((each) => ({ ...each, variables: {}, files: [], cwd: null, tty: null })))
    const lockHolders = (paths) => new Map([...machine.lockHolders(paths).keys()].map((path) => [path, 0]))
    return { ...machine, lockHolders }
  },
}

describe.each(Object.keys(SYSTEMS))('on %s', (system) => {
  test.each(['without', 'with'])('status is right at every checkpoint, %s hooks', async (mode) => {
    const sandbox = createSandbox()
    const wrong = []
    let [logged, fed] = [0, 0]

    for (const checkpoint of timeline) {
      const { step, id, cwd, at, state, detail, late, times } = checkpoint
      cutTo(sandbox.home, checkpoint)
      for (const [path, time] of Object.entries(times)) utimesSync(join(sandbox.home, path), time / 1000, time / 1000)
      const written = rows.filter((row) => row.id > logged && row.id <= checkpoint.logged)
      writeLog(sandbox, written)
      logged = checkpoint.logged
      for (; mode === 'with' && hooks[fed]?.at <= at; fed++)
        hookFeed(sandbox, 'codex', [hooks[fed]])(at, hooks[fed].pid)

      const moved = JSON.parse(JSON.stringify(checkpoint.processes).replaceAll('/home/dev', sandbox.home))
      const processes = moved.map((each) => ({ ...each, locks: each.name === 'codex' ? each.files : [] }))
      const { sessions } = await sandbox.status({ machine: SYSTEMS[system](processes), now: at })
      const session = sessions.find((each) => each.id === id)
      const got = session ? [session.state, session.detail, session.cwd, session.pid, session.app.kind] : ['ended']
      const server = processes.find(({ args }) => args.includes('app-server'))
      const kind = server?.args[0].includes('Codex.app') ? 'desktop' : 'editor'
      const wanted = state === 'ended' ? [state] : [state, detail || null, cwd, server.pid, kind]
      const isExcused = late && mode === 'without' && session?.evidence.some(({ unsure }) => unsure)
      // Until the log is written, nothing on Windows tells which of two processes has resumed a terminal's thread.
      if (system === 'Windows' && step === 'from_terminal/resumed' && session.pid === null)
        wanted.length = got.length = 3
      if (!isExcused && JSON.stringify(got) !== JSON.stringify(wanted)) wrong.push({ step, got, wanted })
      if (step === 'titles/named') expect(sessions).toHaveLength(1)
    }
    expect(timeline.length).toBeGreaterThan(40)
    expect(wrong).toEqual([])
  })
})

test('each session has the app that began it, and no helper thread is one', () => {
  const sandbox = createSandbox()
  unpack(sandbox.home)
  const sessions = sandbox.json('find', '--limit', '100')
  const appsIn = (folder) => sessions.filter(({ cwd }) => cwd === `/home/dev/code/${folder}`).map(({ app }) => app)
  expect(appsIn('plain')).toEqual([{ kind: 'editor', name: null }])
  expect(appsIn('titles')).toEqual([{ kind: 'desktop', name: 'Codex' }])
  expect(appsIn('killed')).toEqual([{ kind: 'editor', name: 'Zed' }])
  expect(appsIn('from_terminal')).toEqual([{ kind: 'terminal', name: null }])
  expect(sessions.find(({ cwd }) => cwd.endsWith('/plain')).title).toBe('say hello')
})
