import { expect, test } from 'vitest'
import { countByGroup } from '../../../src/model/session.ts'
import { statusTable } from '../../../src/surfaces/cli/views/status-table.ts'
import { paletteFor } from '../../../src/ui/terminal/output.ts'
import { sessionList } from '../../../src/ui/terminal/session-list.ts'

const palette = Object.fromEntries(Object.keys(paletteFor()).map((name) => [name, (text) => text]))
const NOW = new Date(2026, 3, 13, 10).getTime()
const session = (fields) => ({
  ...{ client: 'claude', id: 'a1', project: 'shop', cwd: '/shop', branch: 'main', title: 'Title', updatedAt: NOW },
  ...{ state: 'idle', detail: null, since: NOW - 5000, unseen: false, evidence: [], concerns: [], ...fields },
})

function table(some, layout) {
  const sessions = some.map(session)
  const status = { sessions, counts: { claude: countByGroup(sessions), codex: countByGroup([]) } }
  return statusTable(status, NOW, { palette, width: 80, why: false, ...layout })
}

test('status gives each state, its age, project and title, then the counts', () => {
  expect(
    table([
      { state: 'waiting', detail: 'permission', asks: 'Bash: make', since: NOW - 180_000 },
      { detail: 'completed', unseen: true, project: '商店' },
      { detail: 'failed', unseen: true, project: '🐈‍⬛' },
      { state: 'working', project: 'café'.normalize('NFD'), evidence: [{ unsure: true }] },
      { title: null },
    ]),
  ).toEqual([
    '! waiting: permission  3m  claude  shop  Title',
    '  ↳ Bash: make',
    '✓ done                 5s  claude  商店  Title',
    '✗ failed               5s  claude  🐈‍⬛    Title',
    `● working?             5s  claude  ${'café'.normalize('NFD')}  Title`,
    '○ idle                 5s  claude  shop  (no prompt yet)',
    '',
    'claude: 1 waiting, 2 done, 1 working, 1 idle',
  ])
})

test('status cuts a title to the terminal, between wide characters', () => {
  expect(table([{ title: '修'.repeat(50) }], { width: 40 })[0]).toBe(`○ idle  5s  claude  shop  ${'修'.repeat(6)}…`)
})

test('status --why gives the evidence, and no text of it acts on the terminal', () => {
  const text = 'a\x1b[2Jb\nc'
  const evidence = [{ source: 'timeout', says: text, unsure: true }]
  expect(table([{ title: text, project: text, asks: text, evidence }], { why: true }).slice(0, 4)).toEqual([
    '○ idle?  5s  claude  ab c  ab c',
    '  ↳ ab c',
    '    id=a1',
    '    timeout: ab c (unsure)',
  ])
})

test("find's columns line up with wide characters, and an open session is marked", () => {
  const sessions = [
    { cwd: '/商店街', state: 'ended' },
    { client: 'codex', branch: null, state: 'waiting' },
  ].map(session)
  expect(sessionList(sessions, palette, 100).filter((line) => line.startsWith('['))).toEqual([
    '[1] claude  2026-04-13  /商店街  main  Title',
    '[2] codex   2026-04-13  /shop    -     Title  [open: waiting]',
  ])
})
