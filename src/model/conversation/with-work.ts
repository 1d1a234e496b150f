// Puts each command's result and each edit on its message. The text and the work of a session are stored apart, and
// a message has no id, so they are paired by what they say and when.
import { absolute, lastName, shortened } from '../paths.ts'
import type { Message, MessageEdit } from '../session.ts'
import { isStep } from '../speaker.ts'
import { type CommandRecord, type EditRecord, shortDigest, timedKeyOf, type WorkRecord } from '../work/records.ts'
import { editsIn, editWithoutLines, linesOf } from '../work/resolve.ts'
import { grouped } from './item.ts'
import { interleaved } from './logs.ts'

/** A message with who made it: a subagent, or '' for the session itself. A file's path is from that one's `cwd`. */
export interface Spoken extends Pick<Message, 'kind' | 'subkind' | 'at' | 'text'> {
  agent: string
  cwd: string | undefined
}

export interface RecordedWork {
  /** Merged and oldest first, with what a fork copied. */
  records: WorkRecord[]
  agentOf(record: CommandRecord | EditRecord): string
  cwd: string | undefined
}

/** A command with what it changed, or an editing tool's change to one file. */
export interface RecordedStep {
  record: CommandRecord | EditRecord
  edits: EditRecord[]
}

export const idOfStep = ({ record }: RecordedStep): string => shortDigest(timedKeyOf(record))

/** Each edit that happened is in exactly one. */
export function stepsIn({ records, agentOf, cwd }: RecordedWork): RecordedStep[] {
  const commands = records.flatMap((record): RecordedStep | [] =>
    record.type === 'command' && record.command !== undefined ? { record, edits: [] } : [],
  )
  const byCall = grouped(commands, ({ record }) => record.call)
  const writes = editsIn(records, cwd).flatMap((edit): RecordedStep | [] => {
    // An id may be used again, later or by a subagent.
    const calls = (edit.basis && byCall.get(edit.call)) || []
    const own = calls.length > 1 ? calls.filter(({ record }) => agentOf(record) === agentOf(edit)) : calls
    const command = own.findLast(({ record }) => record.at <= edit.at) ?? own[0]
    command?.edits.push(edit)
    return command ? [] : { record: edit, edits: [edit] }
  })
  return [...commands, ...writes]
}

export function withWork(spoken: Spoken[], work: RecordedWork, withDiffs: boolean): Message[] {
  const steps = stepsIn(work)
  // What a client saw a command change has a message of its own too, and is shown with the command instead.
  const seen = work.records.flatMap((record): RecordedStep | [] =>
    record.type === 'edit' && record.basis === 'seen' && !record.isDeleted ? { record, edits: [] } : [],
  )
  const ran = new Set(steps.flatMap(({ record }) => (record.type === 'command' ? record.call : [])))
  const repeats = new Set(seen.filter(({ record }) => ran.has(record.call)))
  const stepOf = paired(spoken, [...steps, ...repeats], work)

  const messageOf = (
    { kind, subkind, at, text, agent }: Omit<Spoken, 'cwd'>,
    step: RecordedStep | undefined,
  ): Message => {
    const message: Message = { kind, at, text, subagent: agent !== '' }
    if (subkind) message.subkind = subkind
    if (!isStep(message)) return message
    if (kind === 'command') {
      const { result = null, exitCode = null, output = null } = step?.record.type === 'command' ? step.record : {}
      Object.assign(message, { result, exitCode, output })
    }
    message.step = step ? idOfStep(step) : null
    message.edits = step?.edits.map((edit) => messageEdit(edit, withDiffs)) ?? []
    return message
  }
  const messages = spoken.flatMap((each) => {
    const step = stepOf.get(each)
    return step && repeats.has(step) ? [] : messageOf(each, step)
  })
  // The text may lack what the work has, as when a file that was read twice gave two versions of a turn.
  const placed = new Set(stepOf.values())
  const unplaced = steps.flatMap((step) => {
    if (placed.has(step) || step.edits.length === 0) return []
    const { record } = step
    const [kind, text] =
      record.type === 'edit'
        ? (['file', shortened(work.cwd, record.path)] as const)
        : (['command', record.command ?? ''] as const)
    return messageOf({ kind, at: Math.round(record.at), text, agent: work.agentOf(record) }, step)
  })
  return interleaved(
    messages,
    unplaced.sort((a, b) => a.at - b.at),
    ({ at }) => at,
  )
}

export function messageEdit(record: EditRecord, withDiff: boolean): MessageEdit {
  return withDiff ? { ...editWithoutLines(record), diff: linesOf(record) } : editWithoutLines(record)
}

/** What a message and its step have in common. */
interface Side<Each> {
  each: Each
  kind: string
  at: number
  /** The command, or the file's whole path. */
  subject: string
  agent(): string
  /** False where `at` is an estimate, which may differ on the other side. */
  isTimed: boolean
}

/** From the surest to the least sure. A path's folder may have been read in two ways. */
const LIKENESSES: (<Each>(side: Side<Each>) => string | undefined)[] = [
  ({ isTimed, kind, at, subject, agent }) => (isTimed ? `${kind} ${at} ${agent()} ${subject}` : undefined),
  ({ isTimed, kind, at, subject }) => (isTimed ? `${kind} ${at} ${subject}` : undefined),
  ({ kind, subject, agent }) => `${kind} ${agent()} ${subject}`,
  ({ kind, at, subject }) => (kind === 'file' ? `${at} ${lastName(subject)}` : undefined),
  ({ kind, subject }) => `${kind} ${subject}`,
]

function paired(spoken: Spoken[], steps: RecordedStep[], work: RecordedWork): Map<Spoken, RecordedStep> {
  const { agentOf, cwd } = work
  // Calls of one moment are in the order of their records.
  const places = new Map(work.records.map(({ call, at }, index) => [`${call} ${at}`, index]))
  const placeOf = ({ each: { record } }: Side<RecordedStep>): number => places.get(`${record.call} ${record.at}`) ?? 0
  let messages = spoken.flatMap((each): Side<Spoken> | [] => {
    const { kind, at, text, agent } = each
    if (!isStep(each)) return []
    const subject = kind === 'file' ? absolute(each.cwd ?? cwd, text) : text
    return { each, kind, at, subject, agent: () => agent, isTimed: true }
  })
  let records = steps
    .map((each): Side<RecordedStep> => {
      const { record } = each
      const [kind, subject] =
        record.type === 'edit' ? ['file', absolute(cwd, record.path)] : ['command', record.command ?? '']
      const agent = (): string => agentOf(record)
      return { each, kind, at: Math.round(record.at), subject, agent, isTimed: !record.isUntimed }
    })
    .sort((a, b) => a.at - b.at || placeOf(a) - placeOf(b))
  const stepOf = new Map<Spoken, RecordedStep>()
  for (const likeness of LIKENESSES) {
    if (messages.length === 0 || records.length === 0) break
    const alike = grouped(messages, likeness)
    for (const [key, some] of grouped(records, likeness)) {
      for (const [message, record] of inOrder(alike.get(key) ?? [], some)) stepOf.set(message.each, record.each)
    }
    const taken = new Set(stepOf.values())
    records = records.filter(({ each }) => !taken.has(each))
    messages = messages.filter(({ each }) => !stepOf.has(each))
  }
  return stepOf
}

/** Pairs two lists without crossing. The longer gives up those whose successor is nearer in time. */
function inOrder<A extends { at: number }, B extends { at: number }>(some: A[], others: B[]): [A, B][] {
  if (some.length > others.length) return inOrder(others, some).map(([other, one]) => [one, other])
  let skipped = 0
  return some.map((one, index) => {
    const distance = (ahead: number): number => Math.abs((others[index + skipped + ahead] as B).at - one.at)
    while (skipped < others.length - some.length && distance(0) > 0 && distance(1) <= distance(0)) skipped++
    return [one, others[index + skipped] as B]
  })
}
