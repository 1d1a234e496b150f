import { chmodSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { ID, reply, typed, user } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox } from '../../support/perch.js'

const TRANSCRIPT = `.claude/projects/-home-dev-code-shop/${ID}.jsonl`
/** Only turns count, so that no result depends on how long a test takes. */
const TURNS_ONLY = { rates: { working: 0, waiting: 0, idle: 0 } }

function afterFirstRun(pet = TURNS_ONLY) {
  const sandbox = createSandbox()
  sandbox.write('perch-data/config.json', JSON.stringify({ pet, notifications: { desktop: false } }))
  expect(sandbox.json('status').pet).toEqual({ energy: 0, level: 1 })
  return sandbox
}

function writeTurn(sandbox, at = Date.now(), end = reply('Done.', 'end_turn', { at: at + 1 })) {
  const rows = [typed(`Task ${at}`, { at }), end].map((row, index) => ({ ...row, uuid: `u-${at}-${index}` }))
  sandbox.append(TRANSCRIPT, rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
}

function hookTurn(sandbox, fields, at = Date.now()) {
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { prompt: `Task ${at}`, ...fields }), { at })
  spoolHook(sandbox, payloadOf('Stop', fields), { at: at + 1 })
}

describe('energy', () => {
  test('history from before the first run earns nothing', () => {
    const sandbox = createSandbox()
    writeTurn(sandbox, Date.now() - 5000)
    expect(sandbox.json('index', '--rebuild').sessions).toBe(1)
    expect(sandbox.json('pet')).toMatchObject({ energy: 0, level: 1, today: { turns: 0 } })
  })

  test('turns done while the daemon was down are credited, and outlast a rebuild', async () => {
    const sandbox = afterFirstRun()
    const first = await startDaemon(sandbox)
    writeTurn(sandbox)
    await expect.poll(async () => (await first.get('/pet')).energy, { timeout: 20_000 }).toBe(30)
    await first.stop('SIGKILL')
    writeTurn(sandbox)
    const second = await startDaemon(sandbox)
    await expect.poll(async () => (await second.get('/status')).pet.energy, { timeout: 20_000 }).toBe(60)
    await second.stop()
    sandbox.json('index', '--rebuild')
    expect(sandbox.json('status').pet).toEqual({ energy: 60, level: 1 })
  })

  test.each(['hooks', 'transcript'])('a turn counts once when it is first seen through %s', (first) => {
    const sandbox = afterFirstRun()
    const at = Date.now()
    const sources = [() => hookTurn(sandbox, { session_id: ID }, at), () => writeTurn(sandbox, at)]
    for (const write of first === 'hooks' ? sources : sources.reverse()) {
      write()
      expect(sandbox.json('pet').energy).toBe(30)
    }
    sandbox.json('index', '--rebuild')
    expect(sandbox.json('pet')).toMatchObject({ energy: 30, today: { turns: 1 } })
  })

  test('ten instant turns known only from hooks reach level 2, and a rebuild keeps it', () => {
    const sandbox = afterFirstRun()
    const at = Date.now()
    for (let turn = 0; turn < 10; turn++) hookTurn(sandbox, {}, at + turn * 2)
    expect(sandbox.json('status').pet).toEqual({ energy: 300, level: 2 })
    sandbox.json('index', '--rebuild')
    expect(sandbox.json('status').pet).toEqual({ energy: 300, level: 2 })
  })

  test("an interrupted turn, a failed one and a subagent's earn no bonus", () => {
    const sandbox = afterFirstRun()
    writeTurn(sandbox, Date.now(), user('[Request interrupted by user]', {}, { at: Date.now() + 5 }))
    agentIn(sandbox, 'failing').fail()
    const parent = agentIn(sandbox, 'parent')
    parent.finishSubagent()
    expect(sandbox.json('pet').energy).toBe(0)
    parent.finish()
    expect(sandbox.json('status').pet.energy).toBe(30)
  })

  test('rates and thresholds come from the config, and a harder config takes no level away', () => {
    const sandbox = afterFirstRun({ rates: { ...TURNS_ONLY.rates, turn: 50 }, levels: [10, 20] })
    hookTurn(sandbox)
    expect(sandbox.json('pet')).toMatchObject({
      energy: 50,
      level: 4,
      nextLevelAt: 80,
      progress: 0.25,
      mood: 'levelUp',
    })
    sandbox.write('perch-data/config.json', JSON.stringify({ pet: TURNS_ONLY }))
    expect(sandbox.json('pet')).toMatchObject({ energy: 30, level: 4, progress: 0 })
  })

  test.each([
    [{ levels: [900, 300] }, 'pet.levels'],
    [{ rates: { turn: 'many' } }, 'pet.rates.turn'],
  ])('the config %j is refused by name', (pet, name) => {
    const sandbox = createSandbox()
    sandbox.write('perch-data/config.json', JSON.stringify({ pet }))
    expect(sandbox.run('pet')).toMatchObject({ status: 1, stderr: expect.stringContaining(name) })
  })
})

test('pet draws the cat with its mood, its progress and the day, and no colour in a pipe', () => {
  const sandbox = afterFirstRun()
  hookTurn(sandbox)
  agentIn(sandbox, 'shop').ask('make')
  const { stdout } = sandbox.run('pet')
  expect(stdout).toMatch(/[⠁-⣿]{4}/)
  expect(stdout).toMatch(/Level 1 · Grey.*Calling you.*30 energy, 270 to level 2.*working.*waiting.*1 turn completed/s)
  expect(stdout).not.toContain('\x1b')
})

test("selftest adds the cat's energy and level", () => {
  const sandbox = createSandbox()
  expect(sandbox.run('selftest').stdout).toBe('completed=1 working=0 energy=30 level=1 -> OK\n')
  chmodSync(sandbox.write('bin/mv', '#!/bin/sh\nexit 1\n'), 0o755)
  const { stdout } = sandbox.runWith({ env: { PATH: `${sandbox.home}/bin` } }, 'selftest')
  expect(stdout).toBe('completed=0 working=0 energy=0 level=1 -> FAILED\n')
})
