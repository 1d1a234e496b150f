// One suite for the session API, run on each implementation.
import { mkdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Engine } from '../../src/engine/engine.ts'
import { openPerch } from '../../src/engine/perch.ts'
import { MIGRATIONS } from '../../src/engine/store/schema.ts'
import { sessionsOver } from '../../src/engine/stream/client.ts'
import { serveSessions } from '../../src/engine/stream/server.ts'
import { Failure, Outdated, UsageError } from '../../src/model/errors.ts'
import { AT, CWD } from '../support/claude.js'
import { agentIn } from '../support/claude-agent.js'
import { createSandbox, EXTENSIONS } from '../support/perch.js'
import { addSession, committed, failed, opened, read } from '../support/printed.js'
import { addClaude, addCodex, addUnreadable, DAY, idOf, idsOf, transcriptOf } from '../support/sessions.js'

function overStreams(engine) {
  const [there, back] = [new PassThrough(), new PassThrough()]
  const serving = serveSessions(engine, there, back)
  onTestFinished(() => there.end() && serving)
  return sessionsOver(back, there)
}

const IMPLEMENTATIONS = {
  'in process': async (engine) => engine,
  'in process, watching': (engine) => engine.watch().then(() => engine),
  'over JSON lines': async (engine) => overStreams(engine),
  'over JSON lines, watching': (engine) => engine.watch().then(() => overStreams(engine)),
}

const eventually = (read) => expect.poll(read, { timeout: 10_000, interval: 10 })
const claude = ({ id }) => ({ client: 'claude', id })

// These ask right after a write, and only inotify has queued its event by the time that a write returns.
const names = Object.keys(IMPLEMENTATIONS).filter((name) => process.platform === 'linux' || !name.endsWith('watching'))

describe.each(names)('%s', (name) => {
  async function setUp() {
    const sandbox = createSandbox()
    const perch = openPerch({ home: sandbox.home, platform: process.platform, variables: sandbox.env }, EXTENSIONS)
    const engine = new Engine(perch)
    onTestFinished(() => engine.close())
    const api = await IMPLEMENTATIONS[name](engine)
    const configure = (config) => sandbox.write('perch-data/config.json', JSON.stringify(config))
    const find = async (request) => idsOf((await api.search({ limit: 20, ...request })).found)
    function subscribe(request = {}) {
      const [updates, stop] = [[], new AbortController()]
      const ended = api.subscribe(request, (update) => updates.push(update), stop.signal)
      onTestFinished(() => stop.abort())
      return { updates, ended, stop, states: () => updates.at(-1)?.sessions.map(({ state }) => state) }
    }
    return { sandbox, perch, api, configure, find, subscribe }
  }

  test('status tells of this moment', async () => {
    const { sandbox, api } = await setUp()
    expect(await api.status()).toMatchObject({ sessions: [], warnings: [], isCurrent: true })
    const agent = agentIn(sandbox, 'shop')
    agent.ask('make')
    expect(await api.status()).toMatchObject({
      sessions: [{ id: agent.id, state: 'waiting', asks: 'Bash: make' }],
      counts: { claude: { waiting: 1, working: 0 }, codex: { waiting: 0 } },
    })
  })

  test('search finds what was written a moment ago, by words, id, file and filter', async () => {
    const { sandbox, api, find } = await setUp()
    const early = addClaude(sandbox, { prompt: 'walrus\u2028tusks', file: `${CWD}/src/a.ts` })
    const late = addClaude(sandbox, { prompt: 'seal', file: `${CWD}/src/b.ts`, at: AT + DAY })
    const other = addCodex(sandbox, { prompt: 'walrus', at: AT - DAY })
    expect(await find({})).toEqual([late.id, early.id, other.id])
    expect(await find({ query: 'walrus', filter: { client: 'codex' } })).toEqual([other.id])
    expect(await find({ id: early.id.slice(0, 8).toUpperCase() })).toEqual([early.id])
    expect(await find({ filter: { since: AT, except: [claude(late)] } })).toEqual([early.id])
    expect(await api.search({ query: 'tusks', limit: 1, recaps: true })).toMatchObject({
      found: [{ firstPrompt: expect.stringContaining('tusks'), matchedIn: 'prompt', recap: { outcome: 'Done.' } }],
      isGuess: false,
      isCurrent: true,
    })
    expect((await api.search({ limit: 1, totals: true })).totals).toEqual({ sessions: 3, clients: ['claude', 'codex'] })
    expect((await api.search({ filter: { file: `${CWD}/src` }, sort: 'write', limit: 5 })).found).toMatchObject([
      { id: late.id, writes: [{ path: `${CWD}/src/b.ts`, at: AT + DAY }] },
      { id: early.id, writes: [{ path: `${CWD}/src/a.ts`, at: AT }] },
    ])
  })

  test('search finds a commit, a pull request, an error and any tool output', async () => {
    const { sandbox, api } = await setUp()
    const made = [...committed('3f9c2ab', 'Round'), ...opened('https://github.com/acme/shop/pull/7')]
    const { id } = addSession(sandbox, [...made, ...failed('1097 !== 731'), ...read('walrus')])
    const asked = [{ query: '3F9C2AB41' }, { query: '#7' }, { query: '1097 !== 731' }, { output: 'alru' }]
    const answers = await Promise.all(asked.map((request) => api.search({ ...request, limit: 5 })))
    expect(answers).toMatchObject(
      ['commit', 'pullRequest', 'output', 'output'].map((matchedIn) => ({ found: [{ id, matchedIn }] })),
    )
    expect(JSON.parse(JSON.stringify(answers))).toEqual(answers)
  })

  test('a search of output tells of its progress, and gives what it has when it is stopped', async () => {
    const { sandbox, api } = await setUp()
    const latest = idsOf(Array.from({ length: 30 }, () => addSession(sandbox, read('walrus')))).reverse()
    const [updates, stop] = [[], new AbortController()]
    const onProgress = (progress) => updates.push(progress) && stop.abort()
    const { found, isCurrent } = await api.search({ output: 'walrus', limit: 30 }, { onProgress, signal: stop.signal })
    expect(updates[0]).toMatchObject({ searched: 1, sessions: 30, found: [{ id: latest[0] }] })
    expect(idsOf(found)).toEqual(latest.slice(0, found.length))
    expect([found.length > 0, found.length < 30, isCurrent]).toEqual([true, true, false])
  })

  test('a cached search sees what has been stored since the last one', async () => {
    const { sandbox, find } = await setUp()
    expect(await find({ query: 'walrus', cached: true })).toEqual([])
    const { id } = addClaude(sandbox, { prompt: 'walrus' })
    sandbox.json('index')
    expect(await find({ query: 'walrus', cached: true })).toEqual([id])
  })

  test('show gives a session with what was asked for, or null', async () => {
    const { sandbox, api } = await setUp()
    const agent = agentIn(sandbox, 'shop')
    agent.ask('make')
    await api.status()
    const session = { host: null, ...claude(agent) }
    expect(await api.show({ session })).not.toHaveProperty('conversation')
    expect(await api.show({ session, include: ['conversation', 'progress'] })).toMatchObject({
      session: { id: agent.id, state: 'waiting' },
      conversation: { prompts: ['Work on shop'] },
      progress: { openTools: [{ name: 'Bash', detail: 'make' }], roles: ['transcript'] },
    })
    expect((await api.show({ session: { client: 'codex', id: agent.id } })).session).toBeNull()
  })

  test('every answer is plain data', async () => {
    const { sandbox, api } = await setUp()
    const agent = agentIn(sandbox, 'shop')
    const show = api.show({ session: claude(agent), include: ['conversation', 'progress'] })
    const answers = await Promise.all([api.status(), api.search({ query: 'shop', limit: 1, recaps: true }), show])
    expect(JSON.parse(JSON.stringify(answers))).toEqual(answers)
  })

  test('a change of config holds from the next call', async () => {
    const { sandbox, api, configure, find } = await setUp()
    const agent = agentIn(sandbox, 'secret')
    expect(await find({ query: 'secret' })).toEqual([agent.id])
    configure({ hide: [{ folder: '/home/dev/code/secret' }] })
    expect((await api.status()).sessions).toEqual([])
    for (const request of [{}, { query: 'secret' }, { id: agent.id.slice(0, 8) }]) {
      expect(await find(request)).toEqual([])
      expect(await find({ ...request, all: true })).toEqual([agent.id])
    }
    expect(await find({ id: agent.id })).toEqual([agent.id])
    expect(idsOf((await api.status({ all: true })).sessions)).toEqual([agent.id])
    configure({})
    expect(idsOf((await api.status()).sessions)).toEqual([agent.id])
  })

  test('a config that is not valid is told, and shows nothing that was hidden', async () => {
    const { sandbox, api, configure, find } = await setUp()
    const { id } = addClaude(sandbox)
    configure({ hide: [{ client: 'claude' }] })
    expect(await find({})).toEqual([])
    configure({ hyde: [] })
    const outcome = await api.search({ limit: 5 }).catch(({ message }) => ({ found: [], warnings: [{ message }] }))
    expect(outcome).toMatchObject({ found: [], warnings: [{ message: expect.stringContaining('no setting "hyde"') }] })
    expect(await api.search({ limit: 5, all: true, cached: true })).toMatchObject({ found: [{ id }], warnings: [{}] })
    configure({})
    expect(await api.search({ limit: 5 })).toMatchObject({ found: [{ id }], warnings: [], isCurrent: true })
  })

  test('a config that is empty or missing while it is saved shows nothing that was hidden', async () => {
    const { sandbox, configure, find } = await setUp()
    addClaude(sandbox)
    const file = configure({ hide: [{ client: 'claude' }] })
    expect(await find({})).toEqual([])
    for (const begin of [truncateSync, rmSync]) {
      begin(file)
      const during = find({})
      await sleep(50)
      configure({ hide: [{ client: 'claude' }] })
      expect(await during).toEqual([])
    }
  })

  test('a file that cannot be read is a warning for as long as that lasts', async () => {
    const { sandbox, api, subscribe } = await setUp()
    const { updates } = name.includes('watching') ? subscribe() : {}
    const good = addClaude(sandbox)
    const path = addUnreadable(sandbox)
    const warnings = [{ path, message: expect.stringContaining(`could not read ${path}`) }]
    expect(await api.search({ limit: 5 })).toMatchObject({ found: [{ id: good.id }], warnings })
    expect(await api.show({ session: claude(good) })).toMatchObject({ warnings })
    if (updates) await eventually(() => updates.at(-1)).toMatchObject({ warnings })
    rmSync(path)
    expect((await api.search({ limit: 5 })).warnings).toEqual([])
  })

  test('a folder that cannot be listed is a warning too', async () => {
    const { sandbox, api } = await setUp()
    mkdirSync(join(sandbox.home, '.claude'))
    const path = join(sandbox.home, '.claude/projects')
    symlinkSync(path, path)
    expect((await api.search({ limit: 5 })).warnings).toMatchObject([{ path }])
    rmSync(path)
    expect((await api.search({ limit: 5 })).warnings).toEqual([])
  })

  test('a subscriber hears of each change, and of nothing once it has left', async () => {
    const { sandbox, api, subscribe } = await setUp()
    const { updates, states, stop, ended } = subscribe()
    await eventually(() => updates.at(-1)).toMatchObject({ sessions: [], isCurrent: true, indexing: null })
    expect(updates[0].reset).toBe(true)
    const agent = agentIn(sandbox, 'shop')
    await eventually(states).toEqual(['working'])
    agent.ask('make')
    await eventually(states).toEqual(['waiting'])
    expect(updates.at(-1)).toMatchObject({ changed: [claude(agent)], reset: false })
    stop.abort()
    await ended
    const heard = updates.length
    agent.approve()
    expect((await api.status()).sessions).toMatchObject([{ state: 'working' }])
    expect(updates).toHaveLength(heard)
  })

  test('a subscriber is told to read again when a session is hidden, and hears no more of it', async () => {
    const { sandbox, api, configure, subscribe } = await setUp()
    const agent = agentIn(sandbox, 'secret')
    const [some, all] = [subscribe(), subscribe({ all: true })]
    await eventually(() => some.updates.at(-1)).toMatchObject({ sessions: [{ id: agent.id }], isCurrent: true })
    some.updates.length = 0
    configure({ hide: [{ client: 'claude' }] })
    agent.ask('make')
    await api.status()
    await eventually(all.states).toEqual(['waiting'])
    expect(some.updates[0]).toMatchObject({ reset: true })
    expect(JSON.stringify(some.updates)).not.toContain(agent.id)
  })

  test('a subscriber is told to read again when another process forgets a session', async () => {
    const { sandbox, api, subscribe } = await setUp()
    const { id } = addClaude(sandbox)
    const { updates } = subscribe()
    await eventually(() => updates.at(-1)?.isCurrent).toBe(true)
    await api.search({ limit: 0 })
    updates.length = 0
    sandbox.json('forget', id, '--yes')
    await api.status()
    await eventually(() => updates.some(({ reset }) => reset)).toBe(true)
  })

  test('a subscriber hears of an ended session whose change another process stored first', async () => {
    const { sandbox, api, subscribe } = await setUp()
    const [gone] = [addClaude(sandbox), addClaude(sandbox)]
    const { updates } = subscribe()
    await eventually(() => updates.at(-1)?.isCurrent).toBe(true)
    await api.search({ limit: 0 })
    updates.length = 0
    rmSync(gone.path)
    const added = addClaude(sandbox)
    // It blocks this process, which therefore finds nothing left to read.
    sandbox.json('find')
    await eventually(() => idsOf(updates.flatMap(({ changed }) => changed)).sort()).toEqual([gone.id, added.id])
  })

  test('dismiss clears "done", and jump says when a session is not open', async () => {
    const { sandbox, api } = await setUp()
    const agent = agentIn(sandbox, 'shop')
    agent.finish()
    expect((await api.status()).counts.claude).toMatchObject({ done: 1 })
    expect(await api.act('dismiss', { sessions: [claude(agent)] })).toEqual({
      ok: true,
      message: 'Dismissed 1 session.',
    })
    expect((await api.status()).counts.claude).toMatchObject({ done: 0, idle: 1 })
    expect(await api.act('jump', { session: claude(addClaude(sandbox)) })).toMatchObject({ ok: false })
  })

  test('a session can be backed up, forgotten and brought back', async () => {
    const { sandbox, api, find } = await setUp()
    const session = claude(addClaude(sandbox, { prompt: 'walrus' }))
    expect(await api.act('index', {})).toMatchObject({ sessions: 1, problems: [] })
    const { path } = await api.act('backup', { path: sandbox.home, isFolder: true })
    expect(await api.act('forget', { sessions: [session] })).toEqual({ backups: [path], isScrubbed: true })
    expect(await find({ query: 'walrus' })).toEqual([])
    expect((await api.show({ session })).session).toBeNull()
    rmSync(join(sandbox.home, transcriptOf(session.id)))
    expect(await api.act('undoForget', { ids: [session.id] })).toEqual([{ ...session, found: false }])
    expect(await api.act('restoreBackup', { path })).toMatchObject({ sessions: 1, added: 1 })
    expect(await find({ query: 'walrus' })).toEqual([session.id])
  })

  test('a refusal keeps its kind and its words', async () => {
    const { api } = await setUp()
    const refusals = [
      [() => api.search({ limit: 1, filter: { client: 'nobody' } }), UsageError, 'there is no client "nobody"'],
      [() => api.search({ limit: 1, sort: 'write' }), UsageError, 'needs a file'],
      [() => api.act('toString', {}), UsageError, 'there is no action'],
      [() => api.show({ session: { host: 'box', client: 'claude', id: 'a' } }), Failure, 'no machine "box"'],
      [() => api.act('forget', { sessions: [{ client: 'claude', id: idOf(9999) }] }), Failure, 'there is no claude'],
    ]
    for (const [call, kind, words] of refusals) {
      const error = await call().catch((thrown) => thrown)
      expect([error.constructor, error.message]).toEqual([kind, expect.stringContaining(words)])
    }
  })

  test('a subscription ends with `Outdated` when a newer perch has migrated the store', async () => {
    const { perch, api, subscribe } = await setUp()
    const { updates, ended } = subscribe()
    const outcome = ended.catch((error) => error)
    await eventually(() => updates.at(-1)?.isCurrent).toBe(true)
    perch.store.value(`PRAGMA user_version = ${MIGRATIONS.length + 1}`)
    await expect(api.status()).rejects.toThrow(Outdated)
    expect(await outcome).toBeInstanceOf(Outdated)
  })
})
