// The surfaces say the same, since they ask one API and take their words from one place.
import { spawn } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { reportOf } from '../../src/features/cards/openclaw.ts'
import { noticeOf } from '../../src/features/notify/notice.ts'
import { bubbleText } from '../../src/features/pet/bubble.ts'
import { stateText, stateWord } from '../../src/model/state-words.ts'
import { barFormat } from '../../src/surfaces/cli/views/status-bars.ts'
import { statusTable } from '../../src/surfaces/cli/views/status-table.ts'
import { menuOf } from '../../src/surfaces/desktop/menu.ts'
import { draw } from '../../src/surfaces/tui/draw.ts'
import { initialState } from '../../src/surfaces/tui/state.ts'
import { withListing } from '../../src/surfaces/tui/update.ts'
import { paletteFor } from '../../src/ui/terminal/output.ts'
import { sessionList } from '../../src/ui/terminal/session-list.ts'
import { eventually } from '../support/board.js'
import { stopAtEnd } from '../support/children.js'
import { agentIn } from '../support/claude-agent.js'
import { startDaemon } from '../support/daemon.js'
import { FAILED, inWorktree, NOW, openSession, WORKING } from '../support/open-sessions.js'
import { CLI, createSandbox } from '../support/perch.js'
import { addClaude, addUnreadable } from '../support/sessions.js'

test('a file that cannot be read is named by every command and route that reads the history', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const warning = `could not read ${addUnreadable(sandbox)}`
  const expectWarnings = () => {
    for (const command of [['find'], ['show', id], ['cards'], ['resume', id, '--print']]) {
      const { status, stderr } = sandbox.run(...command)
      expect([command, status, stderr.split(warning).length - 1]).toEqual([command, 0, 1])
    }
  }
  expectWarnings()
  const daemon = await startDaemon(sandbox)
  expectWarnings()
  expect(await daemon.get('/warnings')).toMatchObject([{ message: expect.stringContaining(warning) }])
  for (const path of ['/sessions', `/sessions/claude/${id}`]) {
    const header = (await daemon.request(path)).headers.get('x-perch-warnings')
    expect(JSON.parse(header)).toEqual([expect.stringContaining(warning)])
  }
})

test('the picker counts the failed, and gives each open session its branch and what it is doing', () => {
  const open = [FAILED, { ...WORKING, number: 2, ...inWorktree('sign-in') }].map(openSession)
  const listing = { rows: open.map((live) => ({ ...live, live, highlights: [] })), total: 2, needles: [], clients: [] }
  const state = withListing({ ...initialState({ width: 100, height: 10 }), open }, listing)
  expect(draw(state, { palette: paletteFor({}), now: NOW, home: '/' }).rows.join('\n')).toMatch(
    /1\/2 · 1 failed .*\n.*✗ failed .*usage limit.*\n.*shop \(sign-in\) +Title +↳ Edit: cart.ts/,
  )
})

test('the picker shows a warning beside its keys', () => {
  const state = { ...initialState({ width: 60, height: 10 }), warnings: ['could not read \x1b[2J/a'] }
  expect(draw(state, { palette: paletteFor({}), now: 0, home: '/' }).rows.at(-1)).toMatch(
    /! could not read \S*\/a +\? help/,
  )
})

const LIMIT = { kind: 'usageLimit', message: 'You have hit your limit', resetsAt: null }

test.each([
  [{ state: 'waiting', detail: 'question' }, 'waiting: question'],
  [{ state: 'working', detail: null }, 'working'],
  [{ state: 'idle', detail: 'completed', unseen: true }, 'done'],
  [{ state: 'idle', detail: 'failed', unseen: true }, 'failed'],
  [{ state: 'idle', detail: 'failed', unseen: true, failure: LIMIT }, 'failed: usage limit'],
  [{ state: 'idle', detail: 'failed' }, 'idle: failed'],
  [{ state: 'idle', detail: 'interrupted' }, 'idle: interrupted'],
])('%j is "%s" everywhere', (stated, words) => {
  const common = { client: 'claude', id: 'a', project: 'shop', title: 'Fix', since: 0, updatedAt: 0, evidence: [] }
  const session = { ...common, unseen: false, highlights: [], failure: null, concerns: [], ...stated }
  const palette = paletteFor({})
  const listing = { rows: [{ ...session, live: session }], total: 1, needles: [], clients: [] }
  const picker = draw(withListing(initialState({ width: 100, height: 10 }), listing), { palette, now: 0, home: '/' })
  expect(stateText(session)).toBe(words)
  expect(statusTable({ sessions: [session], counts: {} }, 0, { palette, width: 100 })[0]).toContain(` ${words} `)
  expect(JSON.parse(barFormat('waybar')([session])[0]).tooltip).toContain(` ${words} `)
  expect(picker.rows.join('\n')).toContain(` ${stateWord(session)} `)
  if (session.unseen)
    expect(noticeOf([{ session: { ...session, project: null } }], String).title).toContain(` ${words}`)
})

const concern = (kind, brief) => ({ concerns: [{ kind, brief, says: `${brief}: npm test` }] })

test.each([
  [{ state: 'idle', detail: 'completed', ...concern('checkFailed', 'its tests failed') }, 'done, but its tests failed'],
  [
    { state: 'working', unseen: false, ...concern('looping', 'it repeats a failing command') },
    'working, but it repeats a failing command',
  ],
  [{ state: 'idle', detail: 'failed', failure: LIMIT }, 'failed: usage limit'],
])('%j is "%s" where there is one line, and has its evidence where there are more', async (stated, words) => {
  const common = { client: 'claude', id: 'a', project: null, title: 'Fix', since: 0, updatedAt: 0, evidence: [] }
  const session = { ...common, unseen: true, detail: null, failure: null, concerns: [], ...stated }
  const { env } = createSandbox().open()
  const palette = paletteFor({})
  const menu = await menuOf({ env: () => env, now: () => 0 }, { sessions: [session], warnings: [] }, [], () => {})
  const worded = [
    JSON.parse(barFormat('waybar')([session], env, 0)[0]).tooltip,
    barFormat('swiftbar')([session], env, 0).join('\n'),
    Object.values(noticeOf([{ session }], String, 0)).join('\n'),
    Object.values(bubbleText([session], 0)).join('\n'),
  ]
  const listed = [
    statusTable({ sessions: [session], counts: {} }, 0, { palette, width: 80 }),
    sessionList([session], palette, 80),
  ]
  for (const text of [...worded, JSON.stringify(menu)]) expect(text).toContain(words)
  for (const text of [...worded, ...listed.map(String)])
    expect(text).toContain(session.failure?.message ?? session.concerns[0].says)
})

test('`status --watch` prints a concern that comes with no change of state', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  const child = spawn(process.execPath, [CLI, 'status', '--watch'], { env: sandbox.env })
  stopAtEnd(child)
  let printed = ''
  child.stdout.on('data', (text) => {
    printed += text
  })
  await eventually(() => printed).toContain('working')
  for (let run = 0; run < 8; run++) agent.run('make', 'No rule to make target')
  await eventually(() => printed).toMatch(/↳ it repeats a failing command.*make/)
})

test('a card gives the reason of a failure and the concerns, and one with a failed check comes first', () => {
  const sandbox = createSandbox()
  const [limited, broken, fine] = ['api', 'shop', 'blog'].map((project) => agentIn(sandbox, project, 2 ** 30))
  limited.fail('Claude AI usage limit reached')
  for (const agent of [broken, fine]) {
    agent.edit('a.ts', ['+one'])
    agent.run('npm test', agent === broken && 'Tests  1 failed | 2 passed (3)')
    agent.finish()
  }
  // A status file with no process would be a crash.
  rmSync(join(sandbox.home, '.claude/sessions'), { recursive: true })
  const cards = sandbox.json('cards')
  expect(cards.failed).toMatchObject([{ reason: 'Its last turn failed: usage limit' }])
  expect(cards.recent.map(({ project }) => project)).toEqual(['shop', 'blog'])
  expect(reportOf(cards)[1].rows[0][2]).toBe('Wrote 1 file in 1 prompt; its tests failed')
  expect(sandbox.run('cards').stdout).toMatch(
    /failed: Claude AI usage limit reached.*concern: its tests failed: npm test/s,
  )
})

// `npm run imports` cannot see this way to the store, which is for features.
test('no surface reaches into the engine for the store', () => {
  const source = join(import.meta.dirname, '../../src')
  const files = readdirSync(source, { recursive: true }).filter((name) => /^(surfaces|ui)\b.*\.tsx?$/.test(name))
  const reaches = (name) =>
    /\.(perch|store|snapshot)\b|\bStore\b|\{ perch\b/.test(readFileSync(join(source, name), 'utf8'))
  expect(files.length).toBeGreaterThan(0)
  expect(files.filter(reaches)).toEqual([])
})
