// OpenCode and pi, replayed from their real runs. With hooks, the installed plugin is given the recorded events.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createDatabase } from '../../../bench/history/opencode.mjs'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const PLUGINS = { opencode: '.config/opencode/plugins/perch.js', pi: '.pi/agent/extensions/perch.js' }
const NO_SIGN = { pi: ['approve/asked', 'deny/asked', 'question/asked'] }
const PROBE_DELAY_MS = 1000

/** Each starts a plugin as its client would, and gives the function that hands it a recorded event. */
const HOSTS = {
  async opencode({ Perch }, { directory }) {
    const hooks = await Perch({ directory })
    return ({ event, payload }) =>
      hooks[event]
        ? hooks[event](payload.input, payload.output)
        : hooks.event({ event: { type: event, properties: payload } })
  },
  pi(extension) {
    const handlers = {}
    extension.default({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) })
    return ({ event, payload, session: { id, file, cwd } }) =>
      handlers[event]?.(payload, { cwd, sessionManager: { getSessionId: () => id, getSessionFile: () => file } })
  },
}

async function installed(sandbox, client) {
  expect(sandbox.run('hooks', 'install', client).status).toBe(0)
  return import(`data:text/javascript;base64,${readFileSync(join(sandbox.home, PLUGINS[client]), 'base64')}`)
}

// The plugin does not work in OpenCode 2, whose run is replayed in ../opencode/v2.test.js.
const NAMES = [...recordingNames('opencode'), ...recordingNames('pi')].filter((name) => !name.startsWith('opencode-2'))

describe.each(NAMES)('%s', (name) => {
  const { expected, timeline, hooks, log, unpack, cutTo } = loadRecording(name)
  const [client] = name.split('-')

  test('lists exactly the sessions that were run, with what was typed and written', () => {
    const sandbox = createSandbox()
    unpack(sandbox.home)
    const ids = (sessions) => sessions.map(({ id }) => id).sort()
    expect(ids(sandbox.json('find', '--limit', '100'))).toEqual(ids(expected.sessions))
    for (const { id, cwd, branch, title, prompts, filesWritten, lastTurn } of expected.sessions) {
      const shown = sandbox.json('show', id)
      expect(shown).toMatchObject({ client, cwd, branch, prompts, title: title ?? prompts[0], detail: lastTurn })
      expect(shown.filesWritten.sort()).toEqual(filesWritten)
      expect(shown.resume).toBe(`cd '${cwd}' && ${client} --session '${client === 'pi' ? shown.source : id}'`)
    }
    expect(sandbox.json('find', '登录').map(({ cwd }) => cwd)).toEqual(['/home/dev/code/cjk'])
    const delegating = expected.sessions.filter(({ subagents }) => subagents)
    const found = sandbox.json('find', '"plain request"', '--limit', '100')
    expect(ids(found)).toEqual(expect.arrayContaining(ids(delegating)))
  })

  /** Gives the checkpoints at which perch is wrong. */
  async function replay(sandbox, plugin) {
    const rows = log('rows')
    const database = rows.length > 0 && createDatabase(join(sandbox.home, '.local/share/opencode/opencode.db'))
    const clock = vi.spyOn(Date, 'now')
    onTestFinished(() => clock.mockRestore())
    sandbox.write(client === 'pi' ? '.pi/agent/settings.json' : '.local/share/opencode/log/a.log', '')
    const left = JSON.parse(JSON.stringify(hooks).replaceAll('/home/dev/.', `${sandbox.home}/.`))
    const wrong = []
    let run
    for (const checkpoint of timeline) {
      const { at, scenario, step, cwd, state, detail } = checkpoint
      while (left[0]?.at <= at) {
        const hook = left.shift()
        clock.mockReturnValue(hook.at)
        if (hook.pid !== run?.pid) run = { ...hook, hand: plugin && (await HOSTS[client](plugin, hook)) }
        if (plugin) expect(await run.hand(hook)).toBeUndefined()
      }
      clock.mockReturnValue(at)
      cutTo(sandbox.home, checkpoint)
      const tables = rows.find((each) => each.scenario === scenario && each.step === step)
      for (const table of ['session', 'message', 'part'])
        for (const row of tables?.[table] ?? []) database.put(table, row)

      const running = state === 'ended' ? [] : [{ pid: process.pid, name: client, cwd, startedAt: run.at - 500 }]
      const { sessions } = await sandbox.status({ machine: fakeMachine(running), now: at + PROBE_DELAY_MS })
      const got = sessions.map((each) => `${each.cwd} ${each.state} ${detail ? each.detail : ''}`)
      if (String(got) === (state === 'ended' ? '' : `${cwd} ${state} ${detail ?? ''}`)) continue
      wrong.push(`${scenario}/${step}`)
      expect
        .soft(sessions[0]?.evidence[0], `${scenario}/${step}`)
        .toMatchObject({ unsure: true, says: expect.stringContaining('no sign of waiting') })
    }
    return wrong
  }

  test('without hooks, the state is right wherever the client leaves a sign, and says so where not', async () => {
    expect(await replay(createSandbox())).toEqual(NO_SIGN[name] ?? [])
  })

  test('with the plugin, the state is right at every checkpoint', async () => {
    const sandbox = createSandbox()
    expect(await replay(sandbox, await installed(sandbox, client))).toEqual([])
  })
})

describe.each(Object.keys(PLUGINS))('the plugin of %s', (client) => {
  test('is installed once, and removed with the folders that were made for it', () => {
    const sandbox = createSandbox()
    const changed = (action) => sandbox.json('hooks', action, client).map((each) => each.changed)
    expect([changed('install'), changed('install'), changed('uninstall')]).toEqual([[true], [false], [true]])
    expect(readdirSync(sandbox.home)).toEqual(['perch-data'])
  })

  test('says why a turn failed, with no records to go by', async () => {
    const sandbox = createSandbox()
    const { hooks, timeline } = loadRecording(client)
    const { at, cwd } = timeline.find(({ detail }) => detail === 'failed')
    const own = hooks.filter((hook) => hook.at <= at && (hook.directory ?? hook.session?.cwd) === cwd)
    const hand = await HOSTS[client](await installed(sandbox, client), own[0])
    for (const hook of own) await hand(hook)
    const { sessions } = await sandbox.status({ machine: fakeMachine([{ pid: process.pid, name: client, cwd }]) })
    expect(sessions.map(({ failure }) => failure?.message)).toEqual([expect.stringContaining('Scripted refusal')])
  })

  test("neither throws nor answers, with events that make no sense or with perch's folder gone", async () => {
    const sandbox = createSandbox()
    const { hooks } = loadRecording(client)
    const hand = await HOSTS[client](await installed(sandbox, client), hooks[0])
    rmSync(sandbox.env.PERCH_HOME, { recursive: true })
    for (const hook of hooks) {
      expect(await hand({ ...hook, payload: {} })).toBeUndefined()
      expect(await hand(hook)).toBeUndefined()
    }
    expect(readdirSync(sandbox.home)).not.toContain('perch-data')
  })
})

test("an OpenCode subagent's dialogs are its parent's, until the last is answered", async () => {
  const sandbox = createSandbox()
  const hand = await HOSTS.opencode(await installed(sandbox, 'opencode'), { directory: '/shop' })
  const after = async (event, payload) => {
    await hand({ event, payload })
    const machine = fakeMachine([{ pid: process.pid, name: 'opencode', cwd: '/shop' }])
    return (await sandbox.status({ machine })).sessions.map(({ id, state, asks }) => [id, state, asks])
  }
  const ask = (id) => after('permission.asked', { id, sessionID: 'child', permission: 'edit', patterns: [id] })
  const reply = (requestID) => after('permission.replied', { requestID, sessionID: 'child' })
  await after('chat.message', { input: { sessionID: 'top' }, output: { parts: [{ type: 'text', text: 'Go' }] } })
  await after('session.status', { sessionID: 'top', status: { type: 'busy' } })
  await after('session.created', { info: { id: 'child', parentID: 'top' } })
  await ask('a.ts')
  expect(await ask('b.ts')).toEqual([['top', 'waiting', 'edit: a.ts']])
  expect(await reply('a.ts')).toEqual([['top', 'waiting', 'edit: b.ts']])
  await reply('b.ts')
  expect(await after('session.status', { sessionID: 'child', status: { type: 'idle' } })).toEqual([
    ['top', 'working', null],
  ])
})
