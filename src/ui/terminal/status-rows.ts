// Open sessions as rows of a given width, for `status` and its `--watch`.
import { clientWithLabel, groupOf, needsUser, type OpenSession } from '../../model/session.ts'
import {
  failureCause,
  GONE_MARK,
  MARKS,
  resetText,
  snoozeText,
  stateLabel,
  stateText,
  stateWord,
  withNumbers,
} from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { duration } from '../../model/time.ts'
import { fitted, padded, widthOf } from './columns.ts'
import { type Palette, statePaint } from './palette.ts'
import { placeLabels } from './places.ts'
import { type Span, widthOfSpans } from './spans.ts'

export interface RowStyle {
  palette: Palette
  width: number
  /** Adds the evidence for each state. */
  why: boolean
}

export interface StatusRow {
  session: OpenSession
  head: Span[]
  /** The head, for when there is no room for any line below it. */
  alone: Span[]
  below: Line[]
}

export interface Line {
  spans: Span[]
  /** Where lines must be left out, those of a lower rank stay longer. */
  rank: number
  isEvidence?: boolean
}

/**
 * `wide` has all of the state in its column. `medium` gives its detail below, and `narrow` the client and the title
 * too. `tiny` has the state's mark alone, and no age.
 */
type Form = 'wide' | 'medium' | 'narrow' | 'tiny'

const MEDIUM_FROM_COLUMNS = 64
const NARROW_FROM_COLUMNS = 34
const MIN_TITLE_COLUMNS = 30
const MAX_CLIENT_COLUMNS = 16
/** The most that the place takes of the room that it shares with a long title. */
const PLACE_SHARE = 0.55
const RANKS = { urgentNote: 0, title: 1, note: 2, why: 3, furtherNote: 4 }

const widest = (texts: string[]): number => Math.max(0, ...texts.map(widthOf))
const titleOf = ({ title }: OpenSession): string => inertLine(title || '(no prompt yet)')

export function statusRows(sessions: OpenSession[], now: number, { palette, width, why }: RowStyle): StatusRow[] {
  const { bold, dim, cyan, magenta } = palette
  const { form, columns } = layoutOf(sessions, now, width)
  const isStacked = form === 'narrow' || form === 'tiny'
  const indent = ' '.repeat(widthOf(columns[0]?.[0] ?? ''))

  return sessions.map((session, index) => {
    const paints = [bold, statePaint(session, palette), dim, magenta, cyan]
    const lead = columns.map((cells, column): Span => [cells[index] ?? '', paints[column]])
    const title: Span = [titleOf(session), session.title ? undefined : dim]
    const notes = notesOf(session, sessions, now, form, palette)
    const firstRank = needsUser(session) ? RANKS.urgentNote : RANKS.note
    const byline: Span[] = [[indent], [fitted(clientWithLabel(session), MAX_CLIENT_COLUMNS), magenta], [' '], title]
    const below: Line[] = [
      ...(isStacked ? [{ spans: byline, rank: RANKS.title }] : []),
      ...notes.map(([text, paint], at): Line => {
        return { spans: [[indent], [`↳ ${text}`, paint]], rank: at === 0 ? firstRank : RANKS.furtherNote + firstRank }
      }),
      ...(why ? evidenceOf(session) : []).map(
        (text): Line => ({ spans: [[`${indent}  ${text}`, dim]], rank: RANKS.why, isEvidence: true }),
      ),
    ]
    const head = isStacked ? lead : [...lead, title]
    const [note] = form === 'medium' ? notesOf(session, sessions, now, 'narrow', palette) : notes
    if (isStacked || !note) return { session, head, alone: head, below }
    const noted: Span = [`↳ ${note[0]}`, note[1]]
    const fitsBoth = widthOfSpans(head) + 2 + Math.min(widthOfSpans([noted]), MIN_TITLE_COLUMNS) <= width
    // What it wants says more than its title, where only one of them fits.
    const either = needsUser(session) || session.snoozedUntil ? [...lead, noted] : head
    const alone: Span[] = fitsBoth ? [...head, ['  '], noted] : either
    return { session, head, alone, below }
  })
}

/** The cells before the title, each with the gap after it: number, state, age, client and place. */
function layoutOf(sessions: OpenSession[], now: number, width: number): { form: Form; columns: string[][] } {
  const places = placeLabels(sessions, Number.POSITIVE_INFINITY)
  const titles = Math.min(widest(sessions.map(titleOf)), MIN_TITLE_COLUMNS)
  const used = (columns: string[][]): number => columns.reduce((sum, [cell = '']) => sum + widthOf(cell), 0)
  const wide = [...leadOf(sessions, now, 'wide'), aligned(places, 2)]
  if (used(wide) + titles <= width) return { form: 'wide', columns: wide }

  const form = width >= MEDIUM_FROM_COLUMNS ? 'medium' : width >= NARROW_FROM_COLUMNS ? 'narrow' : 'tiny'
  const lead = leadOf(sessions, now, form)
  const room = width - used(lead)
  if (form !== 'medium') return { form, columns: [...lead, placeLabels(sessions, room)] }
  const share = Math.max(Math.floor(room * PLACE_SHARE), room - titles) - 2
  return { form, columns: [...lead, aligned(placeLabels(sessions, share), 2)] }
}

function leadOf(sessions: OpenSession[], now: number, form: Form): string[][] {
  const hasClient = form === 'wide' || form === 'medium'
  const gap = hasClient ? 2 : 1
  const numbers = sessions.map(({ number }) => `[${number}]`)
  const states = sessions.map((session) => labelOf(session, form))
  const ages = sessions.map(({ since }) => duration(now - since))
  // As wide as it gets within the hour, so that the columns stand still.
  const shortAges = ages.map((age) => age.replace(/ .*/, '').padStart(3))
  const clients = sessions.map((session) => inertLine(clientWithLabel(session)))
  const shortClients = clients.map((client) => fitted(client, MAX_CLIENT_COLUMNS))
  return [
    aligned(numbers, 1),
    aligned(states, gap),
    form === 'tiny' ? [] : aligned(form === 'wide' ? ages.map((age) => age.padStart(3)) : shortAges, gap),
    hasClient ? aligned(form === 'wide' ? clients : shortClients, gap) : [],
  ]
}

function aligned(cells: string[], gap: number): string[] {
  const width = widest(cells) + gap
  return cells.map((cell) => padded(cell, width))
}

/** A mark and one word. */
export function shortLabel(session: OpenSession): string {
  return session.snoozedUntil ? `${MARKS.snoozed} snoozed` : stateLabel(session).replace(/: [^?]+/, '')
}

function labelOf(session: OpenSession, form: Form): string {
  if (form === 'tiny') return MARKS[groupOf(session)]
  return form === 'wide' && !session.snoozedUntil ? stateLabel(session) : shortLabel(session)
}

/** What it asks or why it failed, its concerns, and what it is doing or has finished. */
function notesOf(session: OpenSession, open: OpenSession[], now: number, form: Form, palette: Palette): Span[] {
  const { asks, failure, concerns, doing } = session
  const { dim, red, yellow } = palette
  const cause = asks || (failure && failureCause(failure))
  const detail = /: ([^?]+)/.exec(stateText(session))?.[1] ?? ''
  // A narrow pane has no room to say "permission" before the command that needs it.
  const isSaid = form === 'wide' || (!asks && cause?.toLowerCase().includes(detail)) || (asks && form !== 'medium')
  const snooze = snoozeText(session, now)
  const parts = snooze ? [`${snooze} · ${stateWord(session)}`, cause || detail] : [!isSaid && detail, cause]
  // The end of the line may be cut.
  const first = [resetText(failure, now), parts.filter(Boolean).join(': ')].filter(Boolean).join(' · ')
  const notes: (Span | '' | false | null)[] = [
    first && [first, snooze ? dim : failure ? red : asks ? undefined : dim],
    ...concerns.map(({ says }): Span => [withNumbers(says, open), snooze ? dim : yellow]),
    session.sourceGone && [GONE_MARK, snooze ? dim : yellow],
    !cause && doing && [doing, dim],
  ]
  return notes.filter((note): note is Span => Boolean(note))
}

function evidenceOf({ id, evidence }: OpenSession): string[] {
  return [`id=${id}`, ...evidence.map(({ source, says, unsure }) => `${source}: ${says}${unsure ? ' (unsure)' : ''}`)]
}
