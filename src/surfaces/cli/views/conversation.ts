// `show`'s messages as inert lines: replies as Markdown, prompts as typed, and a line for each command and edit.

import { withControlsSpelled } from '../../../model/controls.ts'
import { shortened } from '../../../model/paths.ts'
import type { Message, MessageEdit, Session } from '../../../model/session.ts'
import { isStep, speakerOf } from '../../../model/speaker.ts'
import { clip, inert, inertLine, oneLine, plural } from '../../../model/text.ts'
import { clockOf, momentOf } from '../../../model/time.ts'
import { plainBlocks, plainRuns, runsWithin, textOfRuns } from '../../../ui/markdown/blocks.ts'
import { fitted, widthOf } from '../../../ui/terminal/columns.ts'
import { countRuns } from '../../../ui/terminal/edit.ts'
import { type MarkdownLine, markdownLines, parseMarkdown } from '../../../ui/terminal/markdown.ts'
import type { Palette } from '../../../ui/terminal/palette.ts'
import { lineOfRuns, widthOfRuns, wrappedRuns } from '../../../ui/terminal/runs.ts'
import { resultText } from './work.ts'

export interface View {
  session: Pick<Session, 'client' | 'cwd'>
  palette: Palette
  /** Infinite off a terminal. */
  width: number
  /** An edit's lines, where they are wanted. */
  diffLines?: (edit: MessageEdit) => string[]
}

/** A row of the screen. */
type Row = Pick<MarkdownLine, 'runs' | 'isBare'>

const BRIEF = { firstTurns: 2, lastTurns: 6, rows: 12, chars: 800, steps: 6, editsOfCommand: 3, commandColumns: 120 }
const LEAST_COLUMNS = 20

const indentOf = ({ subagent }: Message): string => (subagent ? '    ' : '')

/** A message at a time, since a long session takes seconds to parse. */
export function* fullLines(messages: Message[], view: View): Generator<string[]> {
  for (const [index, message] of messages.entries()) {
    const gap = messages[index - 1]?.kind === 'reply' ? [''] : []
    yield isStep(message) ? [...gap, ...stepLines(message, view, true)] : spokenLines(message, view)
  }
}

/** Each prompt with its last steps and its last reply, and of a long session only the start and the end. */
export function briefLines(messages: Message[], view: View): string[] {
  const turns: Message[][] = []
  for (const message of messages.filter((each) => !each.subagent || isStep(each))) {
    if (message.kind === 'prompt' || turns.length === 0) turns.push([])
    turns.at(-1)?.push(message)
  }
  const shown = (some: Message[][]): string[] => some.flatMap((turn) => turnLines(turn, view))
  const hidden = turns.length - BRIEF.firstTurns - BRIEF.lastTurns
  if (hidden < 2) return shown(turns)
  const gap = view.palette.dim(`… ${plural(hidden, 'more turn')}; --full shows them`)
  return [...shown(turns.slice(0, BRIEF.firstTurns)), '', gap, ...shown(turns.slice(-BRIEF.lastTurns))]
}

function turnLines(turn: Message[], view: View): string[] {
  const [prompt, reply] = [turn.find(({ kind }) => kind === 'prompt'), turn.findLast(({ kind }) => kind === 'reply')]
  const steps = turn.filter(isStep)
  // What changed a file tells more than what only looked at one, so it is left out last.
  const earlier = steps.slice(0, -1)
  const byMerit = [...earlier.filter((step) => !changes(step)), ...earlier.filter(changes)]
  const kept = new Set(steps.length > BRIEF.steps + 1 ? [...byMerit.slice(1 - BRIEF.steps), steps.at(-1)] : steps)
  const others = steps.filter((step) => !kept.has(step))
  return [
    ...(prompt ? spokenLines(prompt, view, opening) : steps.length > 0 ? [''] : []),
    ...(others.length > 0 ? [view.palette.dim(`  … ${othersText(others)}`)] : []),
    ...steps.filter((step) => kept.has(step)).flatMap((step) => stepLines({ ...step, subagent: false }, view, false)),
    ...(reply ? [reply, ...choicesAfter(reply, turn)] : []).flatMap((each) => spokenLines(each, view, opening)),
  ]
}

const choicesAfter = (reply: Message, turn: Message[]): Message[] =>
  turn.slice(turn.indexOf(reply)).filter(({ subkind }) => subkind === 'choice')

const changes = ({ kind, edits = [] }: Message): boolean => kind === 'file' || edits.length > 0

function othersText(steps: Message[]): string {
  const commands = steps.filter(({ kind }) => kind === 'command')
  const failed = commands.filter(({ result }) => result === 'failed').length
  const edits = steps.length - commands.length
  const parts = [
    commands.length > 0 && `${plural(commands.length, 'other command')}${failed > 0 ? ` (${failed} failed)` : ''}`,
    edits > 0 && plural(edits, 'other edit'),
  ]
  return parts.filter(Boolean).join(' and ')
}

/** Cut after it is laid out, since half of a table or of a pair of stars is no longer Markdown. */
function opening(rows: Row[]): Row[] {
  const kept: Row[] = []
  const more = { runs: plainRuns('…', 'faint') }
  let room = BRIEF.chars
  for (const row of rows) {
    if (kept.length === BRIEF.rows || room <= 1) return [...kept, more]
    const text = textOfRuns(row.runs)
    if (text.length > room) {
      const [start = []] = runsWithin(row.runs, [[0, clip(text, room).length - 1]])
      return [...kept, { ...row, runs: [...start, ...more.runs] }]
    }
    kept.push(row)
    room -= text.length
  }
  return kept
}

function spokenLines(message: Message, { session, palette, width }: View, cut = (rows: Row[]) => rows): string[] {
  const { kind, at, text, subagent } = message
  const { bold, dim, cyan, magenta } = palette
  const indent = indentOf(message)
  const { side, label } = speakerOf(message, session.client)
  const name = label.toLowerCase()
  const speaker = subagent || side === 'other' ? dim(name) : bold(side === 'user' ? cyan(name) : magenta(name))
  const time = kind === 'prompt' && !subagent ? momentOf(at) : clockOf(at)
  const room = Math.max(LEAST_COLUMNS, width - indent.length - 2)
  const blocks = kind === 'reply' ? parseMarkdown(text) : plainBlocks(text.trim())
  const layout = { width: room, isPrinted: true, hasColour: dim(' ') !== ' ' }
  const rows = markdownLines(blocks, layout).flatMap((line) => rowsOf(line, room))
  const lines = cut(rows).map(({ runs, isBare }) =>
    isBare ? lineOfRuns(runs, palette) : `${indent}  ${lineOfRuns(runs, palette)}`.trimEnd(),
  )
  return ['', `${indent}${speaker} ${dim(time)}`, ...lines]
}

function rowsOf(line: MarkdownLine, width: number): Row[] {
  if (line.isBare) return [line]
  return wrappedRuns(line.runs, width - widthOfRuns(line.lead), true).map((runs, row) => ({
    runs: [...(row === 0 ? line.lead : line.hang), ...runs],
  }))
}

function stepLines(message: Message, view: View, isFull: boolean): string[] {
  const { kind, text, edits = [] } = message
  const { dim } = view.palette
  const indent = `${indentOf(message)}  `
  const most = isFull || edits.length <= BRIEF.editsOfCommand + 1 ? edits.length : BRIEF.editsOfCommand
  const written = [
    ...edits.slice(0, most).flatMap((edit) => editLines(edit, view)),
    ...(most < edits.length ? [dim(`… ${plural(edits.length - most, 'more file')}`)] : []),
  ]
  const lines =
    kind === 'command'
      ? [
          ...commandLines(message, { ...view, width: view.width - indent.length }, isFull),
          ...written.map((line) => `  ${line}`),
        ]
      : edits.length > 0
        ? written
        : [`${dim('wrote')} ${inertLine(text)}`]
  return lines.map((line) => indent + line)
}

function editLines(edit: MessageEdit, { session, palette, diffLines }: View): string[] {
  const verb = edit.isDeleted ? 'deleted' : 'wrote'
  const name = withControlsSpelled(shortened(session.cwd, edit.path))
  return [
    `${palette.dim(verb)} ${name}${lineOfRuns(countRuns(edit), palette)}`,
    ...(diffLines?.(edit) ?? []).map((line) => `  ${line}`),
  ]
}

/** In full, a script's other lines follow its first, and then what a failure printed. */
function commandLines(message: Message, { palette, width }: View, isFull: boolean): string[] {
  const { dim, red, yellow } = palette
  const result = resultText(message)
  const paint = { ok: dim, failed: red, refused: yellow, unfinished: yellow }[message.result ?? 'ok']
  const ending = result && `  ${paint(`[${result}]`)}`
  const text = inert(message.text).trim()
  if (!isFull) {
    const room = Math.min(width, BRIEF.commandColumns) - widthOf(`$ ${result && `  [${result}]`}`)
    return [dim(`$ ${fitted(oneLine(text), Math.max(LEAST_COLUMNS, room))}`) + ending]
  }
  const [first, ...script] = text.split('\n')
  const output = message.output ? inert(message.output).split('\n') : []
  return [
    dim(`$ ${first}`) + ending,
    ...script.map((line) => dim(`  ${line}`.trimEnd())),
    ...output.map((line) => dim(`  │ ${line}`.trimEnd())),
  ]
}
