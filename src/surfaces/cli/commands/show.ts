import { setImmediate } from 'node:timers/promises'
import { Failure, UsageError } from '../../../model/errors.ts'
import { recapLines } from '../../../model/recap.ts'
import type { Conversation, Message, MessageEdit, Session } from '../../../model/session.ts'
import { failureText, GONE_MARK, goneAdvice, stateText } from '../../../model/state-words.ts'
import { inertLine } from '../../../model/text.ts'
import { momentOf } from '../../../model/time.ts'
import type { Work } from '../../../model/work/work.ts'
import { sessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { columns, type Palette, paletteFor, print, printJson } from '../../../ui/terminal/output.ts'
import { commitTexts, fileTexts } from '../views/work.ts'

const BRIEF_ITEMS = 12

export async function run(input: Input): Promise<undefined> {
  const { words, has, value, sessions } = input
  const format = value('format')
  if (format !== undefined && format !== 'markdown')
    throw new UsageError(`--format cannot be "${format}". Use markdown`)
  if (format && has('json')) throw new UsageError('--format cannot be used with --json')
  const full = has('full')
  const named = await sessionCalled(input, words.join(' '))
  const { session, conversation, work } = await sessions.show({
    session: named,
    include: ['conversation', 'work', ...(full && !format && !has('json') ? (['diffs'] as const) : [])],
    cached: true,
  })
  if (!session || !conversation || !work) throw new Failure('that session has just been forgotten')
  const { messages, ...facts } = conversation
  const { files: edits, ...done } = work
  if (has('json')) return void printJson({ ...session, ...facts, edits, ...done, ...(full && { messages }) })
  if (format) return void print([(await import('../views/markdown.ts')).markdownOf(session, conversation, work, full)])

  const palette = paletteFor()
  print(header(session, palette))
  await printMessages(messages, session, palette, input)
  print(footer(session, conversation, work, full, palette))
}

function header(session: Session, { bold, dim }: Palette): string[] {
  const facts: [string, string | null][] = [
    ['session', `${session.client} ${session.id}`],
    ['state', stateText(session)],
    ['app', session.app && (session.app.name ? `${session.app.name} (${session.app.kind})` : session.app.kind)],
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

async function printMessages(
  messages: Message[],
  session: Session,
  palette: Palette,
  { has, env }: Input,
): Promise<void> {
  const { briefLines, fullLines } = await import('../views/conversation.ts')
  const view = { session, palette, width: columns() }
  if (!has('full')) return print(briefLines(messages, view))
  const { editLines } = await import('../../../features/review/public.ts')
  const style = { palette, home: env.home }
  const diffLines = (edit: MessageEdit): string[] => editLines({ diff: null, ...edit }, session, style)
  for (const lines of fullLines(messages, { ...view, diffLines })) {
    print(lines)
    // A pipe that has closed, as `head` does, then ends the command.
    await setImmediate()
  }
}

function footer(session: Session, conversation: Conversation, work: Work, full: boolean, { bold }: Palette): string[] {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? ['', bold(title), ...items.map((item) => `  ${inertLine(item)}`)] : []
  const { todos, recap } = conversation
  const folded = (items: string[]): string[] => {
    const more = full ? 0 : items.length - BRIEF_ITEMS
    return more > 1 ? [...items.slice(0, BRIEF_ITEMS), `… ${more} more`] : items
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
