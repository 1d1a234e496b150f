import { expect, test } from 'vitest'
import { call, reply, result, typed } from '../support/claude.js'
import { startDaemon } from '../support/daemon.js'
import { answersOf, generatedHome, PATIENCE, start, withFolder, withStore } from '../support/faults.js'
import { IS_LONG } from '../support/perch.js'
import { idOf, jsonLines, transcriptOf } from '../support/sessions.js'

const COMMANDS = [['index'], ['find', 'the'], ['status'], ['find'], ['doctor'], ['pet'], ['index'], ['backup']]

async function allAtOnce(sandbox) {
  const results = await Promise.all(COMMANDS.map((args) => start(sandbox, args).ended))
  expect(results).toMatchObject(COMMANDS.map(() => ({ status: 0, stderr: '' })))
}

function calmAnswers(home) {
  const calm = withStore(home, 'calm')
  calm.run('index')
  return answersOf(calm)
}

test('eight first runs at once all succeed, and store what one would', PATIENCE, async () => {
  const home = generatedHome()
  const { sessions, matches } = calmAnswers(home)
  for (let round = 0; round < (IS_LONG ? 20 : 1); round++) {
    const sandbox = withFolder(home, `new/store-${round}`)
    await allAtOnce(sandbox)
    const answers = answersOf(sandbox)
    expect([answers.sessions, answers.matches]).toEqual([sessions, matches])
  }
})

test('commands beside a busy daemon succeed, and nothing counts twice', PATIENCE, async () => {
  const home = generatedHome()
  const sandbox = withStore(home, 'busy')
  const daemon = await startDaemon(sandbox)
  let turns = 0
  const writer = setInterval(() => {
    const [id, at] = [idOf(turns % 10), Date.UTC(2026, 11) + turns++ * 10_000]
    const rows = [typed(`turn ${turns}`), call('a', 'Bash', { command: 'ls' }), result('a', 'ok'), reply('Done.')]
    const placed = rows.map((row, step) => ({ ...row, sessionId: id, timestamp: new Date(at + step * 1000) }))
    home.append(transcriptOf(id), jsonLines(placed))
  }, 20)
  try {
    for (let round = 0; round < (IS_LONG ? 20 : 1); round++) await allAtOnce(sandbox)
  } finally {
    clearInterval(writer)
  }
  await daemon.get('/sessions')
  expect([await daemon.stop(), daemon.log()]).toEqual([0, ''])
  sandbox.run('index')
  expect(answersOf(sandbox)).toEqual(calmAnswers(home))
})
