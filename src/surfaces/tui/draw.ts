// The whole screen, as a function of the state.

import { guessNotice } from '../../model/search/notice.ts'
import { needsUser } from '../../model/session.ts'
import { inertLine } from '../../model/text.ts'
import { fitted, graphemes, widthOf } from '../../ui/terminal/columns.ts'
import { tally } from '../../ui/terminal/counts.ts'
import { groupPaint } from '../../ui/terminal/palette.ts'
import type { Frame } from '../../ui/terminal/screen.ts'
import { hintRow, hintSpans, rowOf, type Span, widthOfSpans, wrapped } from '../../ui/terminal/spans.ts'
import { drawList } from './draw-list.ts'
import { drawPreview, matchCount } from './draw-preview.ts'
import { type Field, textOf } from './field.ts'
import type { Style } from './spans.ts'
import { HEAD_ROWS, layoutOf, type Question, type State, selectedRow } from './state.ts'

/** It fits a window of 80 by 24. */
const HELP: [string, string][] = [
  ['to search', 'words, a "phrase", a number, or a title\'s letters: thcrop'],
  ['to filter', '--since monday  --until 3d  --branch NAME  --without WORD'],
  ['', '--project NAME  --client NAME  --file PATH'],
  ['enter', 'resume the session, or jump to it if it is open'],
  ['↑ ↓ pgup pgdn', 'select; so do ^p ^n, a click and the wheel'],
  ['shift ↑ ↓', 'scroll the preview'],
  ['shift ← →', 'go to its previous or next match'],
  ['^home ^end', 'go to its start or its end'],
  ['tab', 'read it full screen: type to find, ^n ^p for next and previous'],
  ['^v shift-tab', 'review what it did: d for the diff, ← → for other sessions'],
  ['^f', 'one client, the next, or all'],
  ['^r', 'this project only'],
  ['^s', 'sort by best match, by latest, or by client'],
  ['^t', 'titles only, or full text'],
  ['^o', "start a new session in the selected one's folder"],
  ['^g', 'cd to its folder; needs `perch shell`'],
  ['^y', 'copy the command that resumes it'],
  ['^x', 'dismiss "done"'],
  ['^u ^w', 'delete the query, or a word of it'],
  ['? f1', 'this help'],
  ['esc', 'go back, or leave'],
]

export function draw(state: State, style: Style): Frame {
  const { width, height } = state.size
  const { bold, dim, cyan } = style.palette
  const foot = footer(state, style)
  if (state.pane && !state.question) {
    return { rows: [...state.pane.rows().slice(0, Math.max(0, height - foot.length)), ...foot].slice(0, height) }
  }
  const [prompt, field] = state.view === 'read' ? ['find ❯ ', state.find] : ['❯ ', state.query]
  const before = endOf(field, width - prompt.length - 2)
  const placeholder = state.view === 'read' ? 'in this session' : 'Search your sessions'
  const head = [
    rowOf([[prompt, cyan], textOf(field) ? [before + field.after, bold] : [placeholder, dim]], width),
    rowOf(summary(state, style), width, ['─', dim]),
  ]
  const room = Math.max(0, height - HEAD_ROWS - foot.length)
  return {
    rows: [...head, ...filled(body(state, style), room, width), ...foot].slice(0, height),
    cursor: prompt.length + widthOf(before),
  }
}

const filled = (rows: string[], height: number, width: number): string[] =>
  Array.from({ length: height }, (_, index) => rows[index] ?? ' '.repeat(width))

/** As much of what stands before the cursor as fits. */
function endOf({ before }: Field, room: number): string {
  let kept = ''
  for (const grapheme of graphemes(before).reverse()) {
    if (widthOf(grapheme + kept) > room) break
    kept = grapheme + kept
  }
  return kept
}

function summary(state: State, { palette, project }: Style): Span[] {
  const { dim, blue, magenta, cyan, yellow } = palette
  const { listing, scope, indexing } = state
  if (state.view === 'read') {
    const count = matchCount(state)
    return count ? [[`  ${count} `, dim]] : []
  }
  const found = listing.rows.map(({ missing = [] }) => ({ missing }))
  const guess = guessNotice({ found, isGuess: listing.isGuess })
  const notes: (Span | false | undefined | '')[] = [
    listing.hint && [listing.hint, dim],
    scope.client && !listing.filter?.client && [scope.client, magenta],
    scope.isHere && !listing.filter?.project && [`in ${project}`, cyan],
    scope.titlesOnly && ['titles only'],
    scope.sort === 'time' && ['latest first'],
    scope.sort === 'client' && ['by client'],
    guess && [guess, yellow],
    indexing !== undefined && [`indexing ${Math.floor(indexing * 100)}%`, blue],
    ...tally(state.open.filter(needsUser)).map(({ group, words }): Span => [words, groupPaint(group, palette)]),
  ]
  return [
    [`  ${listing.total > 0 ? state.selected + 1 : 0}/${listing.total}`, dim],
    ...notes.flatMap((note): Span[] => (note ? [[' · ', dim], note] : [])),
    [' '],
  ]
}

/** A key changes the list, then the preview, then its count. Each frame draws only the pane whose inputs differ. */
function unlessSame<Args extends unknown[]>(
  inputsOf: (...args: NoInfer<Args>) => unknown[],
  drawPane: (...args: Args) => string[],
): typeof drawPane {
  let last: { inputs: unknown[]; rows: string[] } | undefined
  return (...args) => {
    const inputs = inputsOf(...args)
    if (!last?.inputs.every((input, at) => input === inputs[at])) last = { inputs, rows: drawPane(...args) }
    return last.rows
  }
}

const styleInputs = ({ palette, now, home }: Style): unknown[] => [palette, home, Math.floor(now / 1000)]

const listPane = unlessSame(
  ({ listing, selected, top, open, unfiltered, scope, isCurrent }, { width, height }, style) => [
    ...[listing, selected, top, open, unfiltered, scope, isCurrent, width, height],
    ...styleInputs(style),
  ],
  drawList,
)

const previewPane = unlessSame(
  ({ preview, previewedFor, find, place, match, matches, view, size }, style) => [
    ...[preview, previewedFor, find, place, match, matches, view, size],
    ...styleInputs(style),
  ],
  drawPreview,
)

function body(state: State, style: Style): string[] {
  const { width } = state.size
  const { dim, cyan, red } = style.palette
  if (state.question) return drawQuestion(state.question, width, style)
  if (state.view === 'help') return HELP.map(([keys, does]) => rowOf([[`  ${keys}`.padEnd(17), cyan], [does]], width))
  const { list, preview, isBeside } = layoutOf(state)
  const { whyNone, rows } = state.listing
  const problem = state.listing.problem ?? (rows.length === 0 && state.isCurrent ? whyNone : undefined)
  const listed =
    list.height === 0
      ? []
      : problem
        ? paragraph(problem, list.width, state.listing.problem ? red : dim)
        : listPane(state, list, style)
  const left = filled(listed, list.height, list.width)
  const right = filled(previewPane(state, style), preview.height, preview.width)
  return isBeside ? left.map((row, index) => row + dim('│') + right[index]) : [...left, ...right]
}

function paragraph(text: string, width: number, paint: Span[1]): string[] {
  return wrapped(text, width - 3).map((range) => rowOf([[`  ${text.slice(...range).trimEnd()}`, paint]], width))
}

function drawQuestion({ title, options, selected }: Question, width: number, { palette }: Style): string[] {
  return [
    ...paragraph(title, width, palette.bold),
    rowOf([], width),
    ...options.map(({ label }, index) =>
      rowOf(
        index === selected
          ? [
              ['▌ ', palette.cyan],
              [label, palette.bold],
            ]
          : [[`  ${label}`]],
        width,
      ),
    ),
  ]
}

function footer(state: State, { palette: { bold, dim, yellow } }: Style): string[] {
  const { width } = state.size
  if (state.message) return paragraph(state.message, width, bold)
  const hints = hintsFor(state)
  // On the keys' own row, so that the list keeps its height.
  if (state.warnings.length > 0) {
    const keys = hintSpans(hints.at(-1) ?? '', dim)
    const text = fitted(inertLine(`  ! ${state.warnings.join('; ')}`), Math.max(0, width - widthOfSpans(keys)))
    return [rowOf([[text, yellow], ...keys], width)]
  }
  return [hintRow(hints, width, dim)]
}

function hintsFor(state: State): string[] {
  if (state.question) return ['enter choose', 'esc back']
  if (state.view === 'help') return ['esc back']
  const { live, sourceGone } = selectedRow(state) ?? {}
  const isShown = live?.pid || (live?.app && live.app.kind !== 'terminal')
  const enter = isShown ? 'enter jump' : sourceGone && !live ? 'enter what is left' : 'enter resume'
  const dismiss = live?.unseen ? ['^x dismiss'] : []
  if (state.pane) return [...state.pane.hints(), enter, ...dismiss, '←→ sessions', 'esc back']
  if (state.view === 'read') {
    return [
      textOf(state.find) ? 'enter next' : enter,
      '↑↓ scroll',
      '^n next match',
      '^p previous',
      'home/end jump',
      'esc back',
    ]
  }
  const rest = ['^f client', '^r project', '^t titles', '^s sort', '^o new', '^y copy', '^g cd']
  return [enter, 'tab read', '^v review', ...dismiss, ...rest, textOf(state.query) ? 'f1 help' : '? help']
}
