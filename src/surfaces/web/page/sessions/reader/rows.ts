// From messages to the rows that are drawn: a long run of steps is one row, until it is unfolded.
import type { Message } from '../../../../../model/session.ts'
import { isStep } from '../../../../../model/speaker.ts'
import { clip, plural } from '../../../../../model/text.ts'
import type { Sized } from './heights.ts'
import { perMessage } from './per-message.ts'

/** A message's key is its name. */
export interface Row extends Sized {
  /** Its message, or the first of its run. */
  index: number
  /** Only the row that stands for a run has it. */
  run?: { end: number; isOpen: boolean }
  /** The key of the run that it is a step of. */
  inRun?: string | undefined
}

const SHORTEST_RUN = 4
/** The last steps of all stay out of their run: they are what a working agent is doing. */
const LATEST_STEPS = 3
const RUN = 'steps-'

export const isOwnPrompt = ({ kind, subagent }: Message): boolean => kind === 'prompt' && !subagent

/** The name of a row's message, or of the first of its run. */
export const nameInKey = (key: string): string => (key.startsWith(RUN) ? key.slice(RUN.length) : key)
const runKey = (firstName: string): string => RUN + firstName

/** `unfolded` has keys. A run is open if it is among them, or one of its steps is. */
export function rowsOf(messages: Message[], names: string[], unfolded: ReadonlySet<string>): Row[] {
  const rows: Row[] = []
  const isStepAt = (index: number): boolean => index < messages.length && isStep(messages[index] as Message)
  const add = (index: number, inRun?: string): number =>
    rows.push({ key: names[index] as string, index, inRun, estimate: estimateOf(messages[index] as Message) })
  for (let index = 0; index < messages.length; ) {
    let end = index
    while (isStepAt(end)) end++
    if (end === messages.length) end -= LATEST_STEPS
    if (end - index < SHORTEST_RUN) {
      add(index++)
      continue
    }
    const key = runKey(names[index] as string)
    const isOpen = unfolded.has(key) || names.slice(index, end).some((name) => unfolded.has(name))
    rows.push({ key, index, run: { end, isOpen }, estimate: LINE_PX })
    for (let step = index; isOpen && step < end; step++) add(step, key)
    index = end
  }
  return rows
}

/** The row that shows a message, or else that of the folded run which hides it. */
export const rowOf = (rows: Row[], index: number): Row | undefined => rows.findLast((row) => row.index <= index)

/** Such as "14 commands, 3 files changed", and how many of the commands failed. */
export function runSummary(steps: Message[]): { did: string; failed: number } {
  const commands = steps.filter(({ kind }) => kind === 'command').length
  const files = new Set(
    steps.flatMap(({ kind, text, edits = [] }) =>
      kind === 'file' && !edits[0] ? text : edits.map(({ path }) => path),
    ),
  ).size
  const parts = [commands && plural(commands, 'command'), files && `${plural(files, 'file')} changed`]
  return { did: parts.filter(Boolean).join(', '), failed: steps.filter(({ result }) => result === 'failed').length }
}

const FOLDED_LINES = 10
const FOLDED_CHARS = 900

/** What is shown of a prompt or a note while it is folded. It is whole unless folding would hide a good deal. */
export const foldedText = perMessage(({ text }) => {
  const lines = text.slice(0, 2 * FOLDED_CHARS).split('\n')
  if (text.length < 2 * FOLDED_CHARS && lines.length < 2 * FOLDED_LINES) return text
  return clip(`${lines.slice(0, FOLDED_LINES).join('\n').trimEnd()} …`, FOLDED_CHARS)
})

const LINE_PX = 24
const LINE_CHARS = 100
const AROUND_TEXT_PX = 50

const estimateOf = perMessage((message) => {
  if (isStep(message)) return LINE_PX
  const text = message.kind === 'reply' ? message.text : foldedText(message)
  return AROUND_TEXT_PX + Math.ceil(text.length / LINE_CHARS + text.split('\n').length / 2) * LINE_PX
})
