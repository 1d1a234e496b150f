// The whole screen, as a function of the state.
import { noneOpen } from '../../model/errors.ts'
import { isSameSession, needsUser, type OpenSession } from '../../model/session.ts'
import { placeName } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { type Count, tally } from '../../ui/terminal/counts.ts'
import { groupPaint, type Paint } from '../../ui/terminal/palette.ts'
import type { Frame } from '../../ui/terminal/screen.ts'
import { hintRow, rowOf, type Span, widthOfSpans } from '../../ui/terminal/spans.ts'
import { helpLines } from './help.ts'
import { bodySize, hasHints, hasWarning, linesOf, type Page, pageOf, type State } from './state.ts'

export function draw(state: State, now: number): Frame {
  const { size, palette, sessions, warnings } = state
  const { width, height } = size
  const lines = body(state, now)
  const rows = [
    rowOf(counts(state), width),
    ...Array.from({ length: bodySize(state).height }, (_, index) => lines[index] ?? ''),
    ...(hasWarning(state) ? [rowOf([[` ! ${warnings.join('; ')}`, palette.yellow]], width)] : []),
    ...(hasHints(state) ? [hintRow(hints(state), width, palette.dim)] : []),
  ]
  // Over the last rows, so that the list does not move for it.
  const said = notice(state).slice(0, Math.max(1, height - 1))
  rows.splice(height - said.length, said.length, ...said)
  const inNeed = sessions.filter(needsUser).length
  return { rows, title: inNeed > 0 ? `(${inNeed}) perch` : 'perch' }
}

/** In as many words as fit. */
function counts({ sessions, warnings, palette, size, hasKeys }: State): Span[] {
  const margin: Span = [hasKeys ? ' ' : '']
  if (sessions.length === 0) return [margin, [`${noneOpen(warnings)}.`, palette.dim]]
  const line = (text: (count: Count) => string, gap: string): Span[] =>
    tally(sessions).flatMap((count, at): Span[] => [
      at === 0 ? margin : [gap, palette.dim],
      [text(count), groupPaint(count.group, palette)],
    ])
  const isUrgent = ({ group }: Count): boolean => ['waiting', 'failed', 'done'].includes(group)
  const forms = [
    line(({ words, reasons }) => words + reasons, ' · '),
    line(({ words }) => words, ' · '),
    line((count) => (isUrgent(count) ? count.words : count.marks), '  '),
  ]
  return forms.find((form) => widthOfSpans(form) <= size.width) ?? line(({ marks }) => marks, ' ')
}

function body(state: State, now: number): string[] {
  const { palette, review, help, selected, hasKeys } = state
  const { width } = state.size
  if (review) return review.pane.rows()
  if (help !== undefined) {
    return helpLines(width)
      .slice(help)
      .map(([keys, does]) => rowOf([[keys, palette.cyan], [does]], width))
  }
  const page = pageOf(state, now)
  const gutter = (isSelected: boolean): Span => (isSelected ? ['▌', palette.cyan] : [hasKeys ? ' ' : ''])
  return [
    ...page.lines.map(({ session, spans }) => rowOf([gutter(isSameSession(session, selected)), ...spans], width)),
    rowOf([gutter(false), ...outOfView(page, state)], width),
  ]
}

function outOfView({ above, under }: Page, { palette }: State): Span[] {
  const more = (arrow: string, sessions: OpenSession[]): Span[] => {
    if (sessions.length === 0) return []
    const urgent = tally(sessions.filter(needsUser))
    return [
      [`${arrow} ${sessions.length} more `, palette.dim],
      ...urgent.map(({ group, marks }): Span => [`${marks} `, groupPaint(group, palette)]),
      [' '],
    ]
  }
  return [...more('↑', above), ...more('↓', under)]
}

function notice({ clearing, message, palette, size: { width } }: State): string[] {
  const paragraph = (text: string, paint: Paint): string[] =>
    linesOf(inertLine(text), width - 1).map((line) => rowOf([[` ${line}`, paint]], width))
  if (clearing) {
    const name = `[${clearing.number}] ${placeName(clearing) ?? clearing.client}`
    return paragraph(`Count ${name} as ended? y/n`, palette.bold)
  }
  return message ? paragraph(message.text, message.ok ? palette.bold : palette.red) : []
}

function hints(state: State): string[] {
  const { review, help, sessions } = state
  if (help !== undefined) {
    const { width, height } = bodySize(state)
    return [...(helpLines(width).length > height ? ['↑↓ more'] : []), 'esc back']
  }
  if (sessions.length === 0 && !review) return ['q quit', '? help']
  const session = review?.session ?? state.selected
  if (!session) return ['↑↓ select', 'tab next', 'q quit', '? help']
  const snooze = session.snoozedUntil ? ['s wake'] : needsUser(session) ? ['s snooze'] : []
  const dismiss = session.unseen ? [review ? '^x dismiss' : 'd dismiss'] : []
  if (review) return ['enter jump', ...review.pane.hints(), ...dismiss, ...snooze, 'esc back']
  return ['enter jump', 'r review', ...snooze, ...dismiss, 'x clear', 'tab next', 'q quit', '? help']
}
