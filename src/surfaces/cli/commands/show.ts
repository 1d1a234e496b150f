import { Failure, UsageError } from '../../../model/errors.ts'
import { recapLines } from '../../../model/recap.ts'
import type { Conversation, Message, Session } from '../../../model/session.ts'
import { failureText, GONE_MARK, goneAdvice, stateText } from '../../../model/state-words.ts'
import { clip, inert, inertLine, plural } from '../../../model/text.ts'
import { clockOf, momentOf } from '../../../model/time.ts'
import type { Work } from '../../../model/work/work.ts'
import { sessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { type Palette, paletteFor, print, printJson } from '../../../ui/terminal/output.ts'
import { commitTexts, fileTexts, resultText } from '../views/work.ts'

const BRIEF = { firstTurns: 2, lastTurns: 6, lines: 8, chars: 600, items: 12 }

export async function run(input: Input): Promise<undefined> {
  const { words, has, value, sessions } = input
  const format = value('format')
  if (format !== undefined && format !== 'markdown')
    throw new UsageError(`--format cannot be "${format}". Use markdown`)
  if (format && has('json')) throw new UsageError('--format cannot be used with --json')
  const named = await sessionCalled(input, words.join(' '))
  const { session, conversation, work } = await sessions.show({
    session: named,
    include: ['conversation', 'work'],
    cached: true,
  })
  if (!session || !conversation || !work) throw new Failure('that session has just been forgotten')
  const { messages, ...facts } = conversation
  const full = has('full')
  const { files: edits, ...done } = work
  if (has('json')) return void printJson({ ...session, ...facts, edits, ...done, ...(full && { messages }) })
  if (format) return void print([(await import('../views/markdown.ts')).markdownOf(session, conversation, work, full)])

  const palette = paletteFor()
  const text = full
    ? messages.flatMap((message) => messageLines(message, session, palette))
    : brief(messages, session, palette)
  print([...header(session, palette), ...text, ...footer(session, conversation, work, full, palette)])
}

function header(session: Session, { bold, dim }: Palette): string[] {
  const facts: [string, string | null][] = [
    ['session', `${session.client} ${session.id}`],
    ['state', stateText(session)],
    ['failure', session.failure && failureText(session.failure, Date.now())],
    ...session.concerns.map(({ says }): [string, string] => ['concern', says]),
    ['folder', session.cwd && `${session.cwd}${session.worktree ? ` (a worktree of ${session.projectPath})` : ''}`],
    ['branch', session.branch],
    ['active', `${momentOf(session.startedAt)} to ${momentOf(session.updatedAt)}`],
    ['source', session.sourceGone ? `${session.source ?? '-'} [${GONE_MARK}]` : session.source],
    ['resume', session.sourceGone ? goneAdvice(session) : null],
  ]
  return [
    bold(inertLine(session.title ?? '(no prompt yet)')),
    ...facts.flatMap(([name, fact]) => (fact ? `${dim(name.padEnd(8))} ${inertLine(fact)}` : [])),
    ...(session.resume ? [`${dim('resume  ')} ${session.resume}`] : []),
  ]
}

function messageLines(message: Message, { client }: Session, palette: Palette): string[] {
  const { kind, at, text, subagent } = message
  const { bold, dim, cyan, magenta } = palette
  const indent = subagent ? '    ' : ''
  if (kind === 'command') return commandLines(message, palette).map((line) => `${indent}  ${line}`)
  if (kind === 'file') return [dim(`${indent}  wrote ${inertLine(text)}`)]
  const speaker = subagent
    ? dim(kind === 'prompt' ? 'to a subagent' : 'subagent')
    : bold(kind === 'prompt' ? cyan('you') : magenta(client))
  const lines = inert(text).trim().split('\n')
  const time = kind === 'prompt' && !subagent ? momentOf(at) : clockOf(at)
  return ['', `${indent}${speaker} ${dim(time)}`, ...lines.map((line) => `${indent}  ${line}`.trimEnd())]
}

function commandLines(message: Message, { dim, red, yellow }: Palette): string[] {
  const result = resultText(message)
  const paint = { ok: dim, failed: red, refused: yellow, unfinished: yellow }[message.result ?? 'ok']
  const output = message.output ? inert(message.output).split('\n') : []
  return [
    `${dim(`$ ${inertLine(message.text)}`)}${result && `  ${paint(`[${result}]`)}`}`,
    ...output.map((line) => dim(`  │ ${line}`.trimEnd())),
  ]
}

/** Each prompt with the last reply to it, and of a long session only the start and the end. */
function brief(messages: Message[], session: Session, palette: Palette): string[] {
  const turns: Message[][] = []
  for (const message of messages.filter(({ subagent }) => !subagent)) {
    const turn = turns.at(-1)
    if (message.kind === 'prompt') turns.push([message])
    else if (message.kind === 'reply' && turn) turn[1] = message
  }
  const shown = (some: Message[][]): string[] =>
    some.flat().flatMap((message) => {
      const lines = clip(message.text.trim(), BRIEF.chars).split('\n')
      const text = lines.slice(0, BRIEF.lines).join('\n') + (lines.length > BRIEF.lines ? ' …' : '')
      return messageLines({ ...message, text }, session, palette)
    })
  const hidden = turns.length - BRIEF.firstTurns - BRIEF.lastTurns
  if (hidden < 2) return shown(turns)
  const gap = palette.dim(`… ${plural(hidden, 'more turn')}; --full shows them`)
  return [...shown(turns.slice(0, BRIEF.firstTurns)), '', gap, ...shown(turns.slice(-BRIEF.lastTurns))]
}

function footer(session: Session, conversation: Conversation, work: Work, full: boolean, { bold }: Palette): string[] {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? ['', bold(title), ...items.map((item) => `  ${inertLine(item)}`)] : []
  const { todos, recap } = conversation
  const folded = (items: string[]): string[] => {
    const more = full ? 0 : items.length - BRIEF.items
    return more > 1 ? [...items.slice(0, BRIEF.items), `… ${more} more`] : items
  }
  return [
    ...section('Files written', folded(fileTexts(session, conversation, work))),
    ...section('Commits and pull requests', folded(commitTexts(work))),
    ...section(
      'Still to do',
      todos.filter(({ status }) => status !== 'completed').map(({ content }) => content),
    ),
    // Without a summary, the lines above have just said it.
    ...section(`Summary by ${recap.by}`, recap.by ? recapLines(recap).map((line) => line.join(': ')) : []),
  ]
}
