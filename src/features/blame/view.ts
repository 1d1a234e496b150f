// Blame in the terminal. Sessions are numbered as `find` numbers them, so `perch show 1` works after it.
import { LIMITS } from '../../model/limits.ts'
import { clientWithLabel, type Session } from '../../model/session.ts'
import { GONE_MARK } from '../../model/state-words.ts'
import { inert, inertLine, plural } from '../../model/text.ts'
import { dayOf } from '../../model/time.ts'
import { fitted } from '../../ui/terminal/columns.ts'
import type { Palette } from '../../ui/terminal/output.ts'
import type { CommitBlame, FileBlame } from './blame.ts'

const MIN_COLUMNS = 40
const MAX_PROMPT_COLUMNS = 200
const HOW_WORDS = { edit: '', shell: 'shell', likely: 'likely' }

export const sessionsIn = (all: { session: Session | null }[]): Session[] => [
  ...new Set(all.flatMap(({ session }) => session ?? [])),
]

/** Each stretch of lines from one prompt has a heading, and each session is described below the file. */
export function fileView(lines: FileBlame[], mayHide: boolean, palette: Palette, width: number): string[] {
  const { bold, dim, cyan, yellow } = palette
  if (lines.length === 0) return [dim('The file is empty.')]
  const sessions = sessionsIn(lines)
  const markWidth = `[${sessions.length}]`.length
  const numberWidth = String(lines.at(-1)?.line ?? 0).length
  const howWidth = lines.reduce((most, { how }) => Math.max(most, how ? HOW_WORDS[how].length : 0), 0)
  const gutter = markWidth + howWidth + numberWidth + 4
  let last: FileBlame | undefined
  const body = lines.flatMap((each) => {
    const { line, session, how, prompt, text, at } = each
    const mark = (session ? `[${sessions.indexOf(session) + 1}]` : '').padEnd(markWidth)
    const code = inert(text.replace(/\r$/, '').replaceAll('\t', '    '))
    const columns = [
      bold(mark),
      yellow((how ? HOW_WORDS[how] : '').padEnd(howWidth)),
      dim(`${line}`.padStart(numberWidth)),
    ]
    const row = `${columns.join(' ')}  ${fitted(code, Math.max(width - gutter, MIN_COLUMNS))}`
    if (!session || (last?.session === session && last.prompt === prompt)) return row.trimEnd()
    last = each
    const heading = `${dayOf(at ?? session.updatedAt)}  ${promptWords(prompt)}`
    return [`${bold(mark)}${' '.repeat(gutter - markWidth)}${cyan(cut(heading, width - gutter))}`, row.trimEnd()]
  })
  const countOf = (session: Session | null): number => lines.filter((each) => each.session === session).length
  const nobody = countOf(null)
  return [
    ...body,
    '',
    ...sessions.flatMap((session, index) =>
      sessionLines(session, index, plural(countOf(session), 'line'), palette, width),
    ),
    ...(nobody > 0
      ? [
          `No session is known for ${plural(nobody, 'line')}.`,
          ...reasons(
            mayHide,
            lines.some(({ mayBeCut }) => mayBeCut),
          ),
        ]
      : []
    ).map((text) => dim(text)),
  ]
}

export function commitView(
  { sha, subject, lines, sessions, mayBeCut }: CommitBlame,
  mayHide: boolean,
  palette: Palette,
  width: number,
): string[] {
  const { dim, cyan, yellow } = palette
  const nobody = sessions.reduce((left, each) => left - each.lines, lines)
  const rest =
    lines === 0
      ? 'It adds no lines.'
      : `No session is known for ${nobody} of the ${plural(lines, 'line')} that it adds.`
  return [
    `${yellow(sha.slice(0, 7))} ${cut(subject, width - 8)}`,
    '',
    ...sessions.flatMap(({ session, lines, how, prompt }, index) =>
      sessionLines(
        session,
        index,
        [plural(lines, 'line'), HOW_WORDS[how]].filter(Boolean).join(', '),
        palette,
        width,
      ).toSpliced(1, 0, `    ${cyan(cut(promptWords(prompt), width - 4))}`),
    ),
    ...(nobody > 0 || sessions.length === 0 ? [dim(rest)] : []),
    ...(nobody > 0 ? reasons(mayHide, mayBeCut).map((text) => dim(text)) : []),
  ]
}

/** Why a line with no session may be a session's all the same. */
function reasons(mayHide: boolean, mayBeCut: boolean): string[] {
  return [
    ...(mayHide ? ['Sessions that the config hides are left out. To include them, add --all.'] : []),
    ...(mayBeCut
      ? [`An edit was cut at ${LIMITS.editChars / 1024} KiB, and its lines past that have no session.`]
      : []),
  ]
}

function sessionLines(
  session: Session,
  index: number,
  count: string,
  { bold, dim, magenta, yellow }: Palette,
  width: number,
): string[] {
  const [mark, client, day] = [`[${index + 1}]`, inertLine(clientWithLabel(session)), dayOf(session.updatedAt)]
  const gone = session.sourceGone ? `  [${GONE_MARK}]` : ''
  const title = cut(session.title ?? '(no prompt yet)', width - `${mark} ${client}  ${day}  ${count}  ${gone}`.length)
  return [
    `${bold(mark)} ${magenta(client)}  ${dim(day)}  ${count}  ${bold(title)}${gone && yellow(gone)}`,
    `    ${dim(`id=${inertLine(session.id)}`)}`,
  ]
}

const promptWords = (prompt: string | null): string => (prompt === null ? '(its prompt is not known)' : `> ${prompt}`)

const cut = (text: string, room: number): string =>
  fitted(inertLine(text.slice(0, 4 * MAX_PROMPT_COLUMNS)), Math.min(Math.max(room, MIN_COLUMNS), MAX_PROMPT_COLUMNS))
