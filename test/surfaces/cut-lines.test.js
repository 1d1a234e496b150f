// What must be left of a line that a surface has cut.
import { expect, test } from 'vitest'
import { noticeOf } from '../../src/features/notify/notice.ts'
import { bubbleText } from '../../src/features/pet/bubble.ts'
import { barFormat } from '../../src/surfaces/cli/views/status-bars.ts'
import { sessionLabel, shortLabel } from '../../src/surfaces/desktop/session-labels.ts'
import { drawList } from '../../src/surfaces/tui/draw-list.ts'
import { initialState } from '../../src/surfaces/tui/state.ts'
import { withListing } from '../../src/surfaces/tui/update.ts'
import { PLAIN } from '../../src/ui/terminal/palette.ts'
import { rowOf } from '../../src/ui/terminal/spans.ts'
import { statusRows } from '../../src/ui/terminal/status-rows.ts'
import { FAILED, inWorktree, NOW, openSession, WAITING } from '../support/open-sessions.js'

const waitingOn = (branches) =>
  branches.map((branch, at) => openSession({ ...WAITING, number: at + 9, project: 'billing', ...inWorktree(branch) }))
const TICKETS = waitingOn([1234, 1243].map((ticket) => `feature/PAY-${ticket}-refund-flow-backend-part-1`))
const listed = (state, rows, isNarrowed) =>
  withListing(state, { isNarrowed, rows, needles: [], total: rows.length, clients: [] })
const liveRow = (live) => ({ ...live, highlights: [], live })

/** The picker's rows, when `all` were listed and then a query left `found`. */
function picked(width, open, all, found) {
  const size = { width, height: 24 }
  const state = listed({ ...initialState(size), open }, all)
  const shown = found ? listed(state, found, true) : state
  return drawList(shown, size, { palette: PLAIN, now: NOW })
}

const NAMING = {
  'the picker': (session, open) => picked(110, open, [], [liveRow(session)])[0],
  'a narrow picker': (session, open) => picked(44, open, [], [liveRow(session)])[0],
  'the tray': (session, open) => sessionLabel(session, open, NOW),
  "the tray's submenus": shortLabel,
  'the bubble': (session, open) => bubbleText(open, NOW, session).title,
  'a notification': (session, open) => noticeOf([{ session }], String, NOW, open).title,
  'a bar': (session, open) => barFormat('line')([session, ...open], {}, NOW)[0],
}

test.each(Object.entries(NAMING))('%s keeps the part of a branch that tells it from another', (_, name) => {
  const shared = 'a-long-stretch-that-both-of-the-branches-share'
  const places = [(part) => `${part}-${shared}`, (part) => `${shared}-${part}-${shared}`, (part) => `${shared}-${part}`]
  for (const place of places) {
    const open = waitingOn(['Q', 'Z'].map(place))
    expect(open.map((session) => /\(.*([QZ]).*\)/.exec(name(session, open))?.[1])).toEqual(['Q', 'Z'])
  }
})

test.each([110, 59, 40])(
  'at %i columns, a row of the picker has its number, and one label whatever is typed',
  (width) => {
    const rows = TICKETS.map(liveRow)
    const [first, second] = picked(width, TICKETS, rows)
    expect(first).toMatch(/^▌ \[9\] {2}!.*\(.*1234.*\) +Title/)
    expect(second).toMatch(/^ {2}\[10\] !.*\(.*1243.*\) +Title/)
    expect(picked(width, TICKETS, rows, [rows[0]])).toEqual([first])
    const ended = rows.map((row) => ({ ...row, live: undefined }))
    expect(picked(width, [], ended, [ended[0]])).toEqual([picked(width, [], ended)[0]])
  },
)

test.each([
  [new Date(2026, 3, 13, 15), 'resets at 15:00'],
  [new Date(2026, 3, 19, 15), 'resets at 2026-04-19 15:00'],
])("a limit's reset time is never cut: %s", (at, resets) => {
  const failure = { kind: 'usageLimit', message: `You have hit your limit. ${'Upgrade. '.repeat(30)}`, resetsAt: +at }
  const failed = { ...TICKETS[0], ...FAILED, state: 'idle', asks: null, failure }
  const others = [
    TICKETS[1],
    openSession(FAILED),
    openSession({ state: 'working', concerns: [{ kind: 'looping', says: '' }] }),
  ]
  const open = [failed, ...others]
  const texts = [
    sessionLabel(failed, open, NOW),
    bubbleText(open, NOW, failed).body,
    noticeOf([{ session: failed }], String, NOW).body,
    barFormat('waybar')([failed], {}, NOW)[0],
  ]
  for (const session of [failed, { ...failed, snoozedUntil: NOW + 60_000 }]) {
    for (let width = 34; width <= 160; width += 6) {
      const [{ below }] = statusRows([session], NOW, { palette: PLAIN, width, why: false })
      texts.push(below.map(({ spans }) => rowOf(spans, width)).join('\n'))
    }
  }
  expect(texts.filter((text) => !text.includes(resets))).toEqual([])
})
