import fs from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createdAt } from '../../../src/clients/codex/thread.ts'
import { startCodexDaemon } from '../../support/codex-daemon.js'
import { hookFeed } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

/** A zstd frame of raw blocks, which needs no compressor. */
function zstd(bytes) {
  const frame = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38])]
  for (let at = 0; at < bytes.length; at += 50_000) {
    const block = bytes.subarray(at, at + 50_000)
    const head = Buffer.alloc(3)
    head.writeUIntLE(block.length * 8 + Number(at + block.length === bytes.length), 0, 3)
    frame.push(head, block)
  }
  return Buffer.concat(frame)
}

/** The steps at which the terminal's process has gone. */
const CLOSED = /^(quit|quit-again|tui-killed|turn-over|terminal-closed|killed|exited)$/
/** The recordings hold no screens, and nothing else shows that a plan was dismissed. */
const SCREENS = { dismissed: '› Ask Codex to do anything\n' }
const REOPENED = /^(resumed|reattached)$/

describe.each(recordingNames('codex'))('%s', (name) => {
  const { expected, timeline, hooks, signals, files, unpack, cutTo } = loadRecording(name)
  const sessions = expected.sessions ?? expected
  const rollouts = [...files.keys()].filter((path) => path.includes('/rollout-'))
  const ids = sessions.map(({ id }) => id).sort()

  function unpacked() {
    const sandbox = createSandbox()
    unpack(sandbox.home)
    return sandbox
  }
  const listed = (sandbox) => sandbox.json('find', '--limit', '100').sort((a, b) => a.id.localeCompare(b.id))

  test('lists exactly the sessions that were run, with what was typed and written', () => {
    const sandbox = unpacked()
    expect(listed(sandbox).map(({ id }) => id)).toEqual(ids)
    for (const { id, cwd, branch, title, prompts, filesWritten, lastTurn } of sessions) {
      const shown = sandbox.json('show', id)
      expect(shown).toMatchObject({ client: 'codex', cwd, branch, prompts, state: 'ended', detail: lastTurn })
      expect(shown.title).toBe(title ?? prompts[0])
      expect(shown.filesWritten.sort()).toEqual(filesWritten.toSorted())
      expect(shown.resume).toBe(`cd '${cwd}' && codex resume '${id}'`)
    }
  })

  test.each([
    ['archived', (path, bytes) => [join('.codex/archived_sessions', basename(path)), bytes]],
    ['compressed', (path, bytes) => [`${path}.zst`, zstd(bytes)]],
  ])('%s rollouts are the same sessions, in a new place', (_, move) => {
    const sandbox = unpacked()
    const before = listed(sandbox)
    const moved = rollouts.map((path) => {
      fs.rmSync(join(sandbox.home, path))
      return sandbox.write(...move(path, files.get(path)))
    })
    expect(listed(sandbox)).toEqual(
      before.map((each) => ({ ...each, source: moved.find((path) => path.includes(each.id)) })),
    )
    expect(sandbox.json('show', sessions[0].id).prompts).toEqual(sessions[0].prompts)
  })

  test('sessions whose rollouts are gone are known from the database and the history', () => {
    const sandbox = unpacked()
    fs.rmSync(join(sandbox.home, '.codex/sessions'), { recursive: true })
    expect(listed(sandbox)).toMatchObject(ids.map((id) => ({ id, sourceGone: true })))
    const [{ id, cwd, prompts }] = sessions
    expect(sandbox.json('show', id)).toMatchObject({ cwd, prompts })
  })

  test.each(['without', 'with'])('status is right at every checkpoint, %s hooks', async (mode) => {
    const sandbox = createSandbox()
    const feed = hookFeed(sandbox, 'codex', mode === 'with' ? hooks : [])
    const root = join(sandbox.home, '.codex')
    const daemon = signals.some((signal) => signal.daemon) ? await startCodexDaemon(root) : {}
    const lockOf = (id) => join(root, 'thread-writer-locks', `${id}.lock`)
    const resumedAt = new Map()
    const wrong = []

    for (const checkpoint of timeline) {
      const { scenario, step, cwd, at, state, detail } = checkpoint
      const { paneTitle, daemon: loaded } = signals.find((signal) => signal.step === `${scenario}/${step}`)
      const { id } = sessions.find((session) => session.scenario === scenario)
      cutTo(sandbox.home, checkpoint)
      for (const path of Object.keys(checkpoint.contents ?? {})) {
        const madeAt = new Date(createdAt(basename(path)))
        fs.utimesSync(join(sandbox.home, path), madeAt, madeAt)
      }
      daemon.threads = loaded ?? []
      if (REOPENED.test(step)) resumedAt.set(id, at - 3000)

      const hostsItself = !loaded?.length
      feed(at, hostsItself ? 20 : 10)
      const terminal = {
        ...{ pid: 20, name: 'codex', tty: '/dev/pts/1', cwd, title: paneTitle, screen: SCREENS[step] },
        startedAt: resumedAt.get(id) ?? createdAt(id) - 500,
        args: ['codex', ...(resumedAt.has(id) ? ['resume', id] : []), ...(scenario === 'exec' ? ['exec'] : [])],
        locks: hostsItself ? [lockOf(id)] : [],
        files: hostsItself ? rollouts.filter((path) => path.includes(id)).map((path) => join(sandbox.home, path)) : [],
      }
      const server = { pid: 10, name: 'codex', args: ['codex', 'app-server', '--listen', 'unix://'] }
      const machine = fakeMachine([
        { ...server, locks: daemon.threads.map((thread) => lockOf(thread.id)) },
        ...(CLOSED.test(step) ? [] : [terminal]),
      ])
      const open = (await sandbox.status({ machine, now: at })).sessions.map((each) => [
        each.id,
        each.cwd,
        each.state,
        each.detail,
      ])
      const wanted = state === 'ended' ? [] : [[id, cwd, state, detail || null]]
      if (JSON.stringify(open) !== JSON.stringify(wanted)) wrong.push({ step: `${scenario}/${step}`, open, wanted })
    }
    expect(timeline.length).toBeGreaterThan(10)
    expect(wrong).toEqual([])
  })
})
