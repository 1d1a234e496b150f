import { expect, test } from 'vitest'
import { statusTable } from '../../../src/surfaces/cli/views/status-table.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { PLAIN as palette } from '../../../src/ui/terminal/palette.ts'
import { sessionList } from '../../../src/ui/terminal/session-list.ts'
import {
  DONE,
  FAILED,
  NOW,
  SNOOZED,
  openSession as session,
  tenSessions,
  WAITING,
  WORKING,
} from '../../support/open-sessions.js'

function table(some, layout) {
  const sessions = some.map((fields, at) => session({ number: at + 1, ...fields }))
  return statusTable({ sessions, counts: { claude: {}, codex: {} } }, NOW, {
    palette,
    width: 80,
    why: false,
    ...layout,
  })
}

test('status gives each number, state, age, project and title, then the counts', () => {
  expect(
    table([
      { ...WAITING, since: NOW - 180_000, number: 7 },
      { ...FAILED, project: '🐈‍⬛' },
      { ...DONE, project: '商店' },
      { ...WORKING, project: 'café'.normalize('NFD'), evidence: [{ unsure: true }] },
      { title: null },
      SNOOZED,
    ]),
  ).toEqual([
    '[7] ! waiting: permission   3m  claude  shop  Title',
    '    ↳ Bash: make',
    '[2] ✗ failed: usage limit   5s  claude  🐈‍⬛    Title',
    '    ↳ You have hit your limit',
    '[3] ✓ done                  5s  claude  商店  Title',
    '    ↳ All green.',
    `[4] ● working?              5s  claude  ${'café'.normalize('NFD')}  Title`,
    '    ↳ Edit: cart.ts',
    '[5] ○ idle                  5s  claude  shop  (no prompt yet)',
    '[6] z snoozed               5s  claude  shop  Title',
    '    ↳ snoozed until 10:30 · waiting: Bash: make',
    '',
    'claude: 1 waiting, 1 failed (usage limit), 1 done, 1 working, 1 idle, 1 snoozed',
  ])
})

test('ten sessions keep their branches apart at 80 columns and at 40', () => {
  const [wide, narrow] = [80, 40].map((width) => {
    const lines = table(tenSessions(), { width })
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width)
    expect(new Set(lines.join('\n').match(/shop \(.*?\)/g)).size).toBe(5)
    return lines
  })
  expect(wide.slice(0, 2)).toEqual([
    '[1]  ! waiting   5s  claude  shop (featu…-for-mobile-1)  Task 1 of a long and b…',
    '     ↳ permission: Bash: make',
  ])
  expect(narrow.slice(0, 3)).toEqual([
    '[1]  ! waiting  5s shop (fea…r-mobile-1)',
    '     claude Task 1 of a long and busy d…',
    '     ↳ Bash: make',
  ])
  expect(narrow.slice(-3)).toEqual([
    'claude: 2 waiting,',
    '  1 failed (usage limit), 2 done,',
    '  3 working, 1 idle, 1 snoozed',
  ])
})

test('status cuts a title to the terminal, between wide characters', () => {
  expect(table([{ title: '修'.repeat(50) }], { width: 40 })[1]).toBe(`    claude ${'修'.repeat(14)}…`)
})

test('status --why gives the evidence, and no text of it acts on the terminal', () => {
  const text = 'a\x1b[2Jb\nc'
  const evidence = [{ source: 'timeout', says: text, unsure: true }]
  const fields = { title: text, project: text, currentBranch: text, doing: text, evidence }
  expect(table([fields], { why: true }).slice(0, 4)).toEqual([
    '[1] ○ idle?   5s  claude  ab c (ab c)  ab c',
    '    ↳ ab c',
    '      id=id-1',
    '      timeout: ab c (unsure)',
  ])
})

test('find marks an open session whose turn failed, and says why', () => {
  const lines = sessionList([session({ ...FAILED, unseen: undefined })], palette, 100)
  expect(lines[0]).toMatch(/ \[open: failed\]$/)
  expect(lines).toContain('    ✗ failed: You have hit your limit')
})

test("find's columns line up with wide characters, and an open session is marked", () => {
  const sessions = [
    { cwd: '/商店街', state: 'ended' },
    { client: 'codex', branch: null, state: 'waiting' },
  ].map((fields) => session({ ...fields, number: undefined }))
  expect(sessionList(sessions, palette, 100).filter((line) => line.startsWith('['))).toEqual([
    '[1] claude  2026-04-13  /商店街  main  Title',
    '[2] codex   2026-04-13  /shop    -     Title  [open: waiting]',
  ])
})
