// Everything that `status --watch` shows, and which lines of it fit.
import type { ReviewPane } from '../../features/review/public.ts'
import { isSameSession, type OpenSession } from '../../model/session.ts'
import type { Palette } from '../../ui/terminal/palette.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { type Span, wrapped } from '../../ui/terminal/spans.ts'
import { type StatusRow, statusRows } from '../../ui/terminal/status-rows.ts'

export interface State {
  size: Size
  palette: Palette
  why: boolean
  /** False when stdin is not a terminal. */
  hasKeys: boolean
  sessions: OpenSession[]
  warnings: string[]
  /** A session and never a row, since rows move. */
  selected: OpenSession | undefined
  /** The first session in view, when they do not all fit. */
  top: number
  /** The list as it was before it last moved, which the user may still have in mind. */
  before: { sessions: OpenSession[]; movedAt: number } | undefined
  /** When a line last went to another session. */
  shiftedAt: number
  /** When the selection was made, if it may have been meant for the list as it was before. */
  misaimedAt: number | undefined
  keyAt: number
  /** The digits of a number that is being typed. */
  digits: string
  /** The session that is about to be cleared. */
  clearing: OpenSession | undefined
  review: { session: OpenSession; pane: ReviewPane } | undefined
  /** The first line of the help that is in view, while it is open. */
  help: number | undefined
  message: { text: string; ok: boolean; at: number } | undefined
}

export function initialState(given: Pick<State, 'size' | 'palette' | 'why' | 'hasKeys'>): State {
  return {
    ...given,
    ...{ sessions: [], warnings: [], selected: undefined, top: 0, digits: '', keyAt: 0, shiftedAt: 0 },
    ...{ before: undefined, misaimedAt: undefined, clearing: undefined },
    ...{ review: undefined, help: undefined, message: undefined },
  }
}

export const indexIn = (sessions: OpenSession[], session: OpenSession | undefined): number =>
  sessions.findIndex((each) => isSameSession(each, session))

/** The line of counts. */
export const HEAD_ROWS = 1
/** For the mark of the selection. */
const gutterOf = ({ hasKeys }: State): number => (hasKeys ? 1 : 0)
/** A shorter pane gives the keys' row to the sessions. */
const HINTS_FROM_ROWS = 5
/** With less room, the selected session is not given a line of detail at another's cost. */
const UNFOLDS_FROM_ROWS = 6

export const hasHints = ({ hasKeys, size }: State): boolean => hasKeys && size.height >= HINTS_FROM_ROWS
export const hasWarning = ({ warnings, size }: State): boolean => warnings.length > 0 && size.height >= HINTS_FROM_ROWS

/** The rows between the counts and the foot. */
export function bodySize(state: State): Size {
  const { width, height } = state.size
  return { width, height: Math.max(0, height - HEAD_ROWS - Number(hasHints(state)) - Number(hasWarning(state))) }
}

export const linesOf = (text: string, width: number): string[] =>
  wrapped(text, Math.max(1, width)).map((range) => text.slice(...range).trimEnd())

export interface Page {
  lines: { session: OpenSession; spans: Span[] }[]
  /** The sessions that are out of view. The row after the lines says so. */
  above: OpenSession[]
  under: OpenSession[]
}

/** Leaves out detail, the least urgent first, and only then sessions. The selected one is always in view. */
export function pageOf(state: State, now: number): Page {
  const { sessions, palette, why } = state
  const { width, height } = bodySize(state)
  const rows = statusRows(sessions, now, { palette, why, width: width - gutterOf(state) })
  const selected = indexIn(sessions, state.selected)
  const wanted = rows
    .flatMap((row, index) => row.below.map((line) => ({ line, index })))
    .sort((a, b) => a.line.rank - b.line.rank)
  const own = height >= UNFOLDS_FROM_ROWS ? wanted.find(({ index }) => index === selected) : undefined
  const spare = height - rows.length
  const queue = own ? [own, ...wanted.filter((each) => each !== own)] : wanted
  const kept = new Set(queue.slice(0, spare < 0 && own ? 1 : Math.max(0, spare)).map(({ line }) => line))

  const count = spare >= 0 ? rows.length : Math.max(0, height - 1 - kept.size)
  const nearest = selected < 0 || count === 0 ? 0 : Math.min(selected, Math.max(state.top, selected - count + 1))
  const top = Math.min(nearest, rows.length - count)
  const shown = ({ session, head, alone, below }: StatusRow): Page['lines'] => {
    const details = below.filter((line) => kept.has(line)).map(({ spans }) => spans)
    return [details.length > 0 ? head : alone, ...details].map((spans) => ({ session, spans }))
  }
  return {
    lines: rows.slice(top, top + count).flatMap(shown),
    above: sessions.slice(0, top),
    under: sessions.slice(top + count),
  }
}
