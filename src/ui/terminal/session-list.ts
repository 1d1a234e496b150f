// The numbered list that `find` prints, and the last one that each terminal was shown.

import { fstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isatty } from 'node:tty'
import type { Filter, Found, SessionName } from '../../engine/api.ts'
import { objects, string } from '../../model/json.ts'
import { plainLine } from '../../model/plain-line.ts'
import { type Recap, recapLines } from '../../model/recap.ts'
import { clientWithLabel, type OpenSession, type Session } from '../../model/session.ts'
import { failureText, GONE_MARK, MARKS, stateWord } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { dayOf } from '../../model/time.ts'
import type { Environment } from '../../system/environment.ts'
import { dataFolder } from '../../system/environment.ts'
import { readObject, statOf } from '../../system/files.ts'
import { fitted, padded, widthOf } from './columns.ts'
import type { Paint, Palette } from './output.ts'

type Listed = Session & Partial<Found> & Partial<Pick<OpenSession, 'number' | 'currentBranch'>>

const MIN_TITLE_COLUMNS = 30
const MAX_RECAP_COLUMNS = 170
/** One long path does not push every other title off the screen. */
const MAX_ALIGNED = { cwd: 40, branch: 20 }

interface ListOptions {
  /** How many of the list are printed already. */
  before?: number
  /** What the sessions were chosen by. */
  filter?: Filter | undefined
}

export function sessionList(
  listed: Listed[],
  palette: Palette,
  width: number,
  { before = 0, filter = {} }: ListOptions = {},
): string[] {
  const sessions = listed.map((session, index) => ({
    ...session,
    client: clientWithLabel(session),
    branch: session.currentBranch ?? session.branch,
    tag: `[${areOpen(listed) ? session.number : before + index + 1}]`,
  }))
  const tagWidth = sessions.reduce((most, { tag }) => Math.max(most, tag.length), 0)
  const { bold, dim, cyan, magenta, green, red, yellow } = palette
  const widest = (field: 'client' | 'cwd' | 'branch', max: number): number =>
    sessions.reduce((most, session) => {
      const own = widthOf(inertLine(session[field] ?? '-'))
      return own <= max ? Math.max(most, own) : most
    }, 0)
  const widths = {
    client: widest('client', 20),
    cwd: widest('cwd', MAX_ALIGNED.cwd),
    branch: widest('branch', MAX_ALIGNED.branch),
  }

  return sessions.flatMap((session) => {
    const cell = (field: keyof typeof widths): string => padded(inertLine(session[field] ?? '-'), widths[field])
    const number = session.tag.padEnd(tagWidth)
    const [client, day, cwd, branch] = [cell('client'), dayOf(session.updatedAt), cell('cwd'), cell('branch')]
    // The record does not say whether a failure was seen, and it is no less of one for that.
    const word = stateWord({ ...session, unseen: session.detail === 'failed' })
    const marks = [
      session.worktree && '[worktree]',
      word !== 'ended' && `[open: ${word}]`,
      session.sourceGone && `[${GONE_MARK}]`,
    ]
      .filter(Boolean)
      .join(' ')
    const room = width - widthOf(`${number} ${client}  ${day}  ${cwd}  ${branch}  ${marks && `  ${marks}`}`)
    const title = fitted(inertLine(session.title ?? '(no prompt yet)'), Math.max(room, MIN_TITLE_COLUMNS))
    const paint = word === 'failed' ? red : yellow
    const head = [`${bold(number)} ${magenta(client)}`, dim(day), cyan(cwd), green(branch), bold(title), paint(marks)]
    const source = `${session.source ?? '-'}${session.sourceGone ? ' (gone)' : ''}`
    const match = session.matchedIn === 'output' ? 'match: (output)' : 'match:'
    const lacked = session.missing?.join(', ')
    const details = [
      dim(inertLine(`id=${session.id} source=${source}`)),
      `${dim('resume:')} ${resumeText(session, dim)}`,
      ...filterNotes(session, filter).map((note) => dim(inertLine(note))),
      ...troubles(session, palette, width - 4),
      ...(session.snippet ? [`${dim(match)} ${highlighted(session, palette.match, width - 5 - match.length)}`] : []),
      ...(lacked ? [dim(fitted(inertLine(`lacks: ${lacked}`), Math.max(width - 4, MIN_TITLE_COLUMNS)))] : []),
      ...(session.recap ? briefRecap(session.recap, session, dim, width - 4) : []),
    ]
    return [head.filter(Boolean).join('  '), ...details.map((line) => `    ${line}`)]
  })
}

export function resumeText({ resume, sourceGone }: Session, dim: Paint): string {
  return resume ?? dim(sourceGone ? 'not possible, but `perch show` reads what perch kept' : 'not possible')
}

/** A row has a session's last day and last branch, which may not be those that were asked for. */
function filterNotes({ startedAt, updatedAt, branch }: Listed, filter: Filter): string[] {
  const wentOn = filter.until !== undefined && updatedAt >= filter.until && dayOf(startedAt) !== dayOf(updatedAt)
  return [
    ...(wentOn ? [`began: ${dayOf(startedAt)}`] : []),
    ...(filter.branch && filter.branch !== branch ? [`also on: ${filter.branch}`] : []),
  ]
}

/** A line for why its last turn failed, and one for each concern. */
export function troubles({ failure, concerns }: Session, { red, yellow }: Palette, width: number): string[] {
  const line = (paint: Paint, label: string, text: string): string =>
    `${paint(label)} ${fitted(inertLine(text), Math.max(width - label.length - 1, MIN_TITLE_COLUMNS))}`
  const why = failure && failureText(failure, Date.now())
  return [
    ...(why ? [line(red, `${MARKS.failed} failed:`, why)] : []),
    ...concerns.map(({ says }) => line(yellow, 'concern:', says)),
  ]
}

function briefRecap(recap: Recap, { title, snippet }: Listed, paint: Paint, width: number): string[] {
  const room = Math.min(Math.max(width, 2 * MIN_TITLE_COLUMNS), MAX_RECAP_COLUMNS)
  return recapLines(recap, title)
    .filter(([, text]) => recap.by || (text !== snippet && text !== plainLine(snippet ?? '')))
    .map(([label, text]) => `${paint(`${label}:`)} ${fitted(text, room - label.length - 2)}`)
}

function highlighted({ snippet, highlights = [] }: Listed, paint: Paint, width: number): string {
  const text = fitted(snippet ?? '', Math.max(width, 2 * MIN_TITLE_COLUMNS))
  let [line, done] = ['', 0]
  for (const [start, end] of highlights) {
    line += text.slice(done, start) + paint(text.slice(start, end))
    done = end
  }
  return line + text.slice(done)
}

/** `opened` tells this terminal from an earlier one that had its device. */
function terminalList(env: Environment): { file: string; opened: number } {
  const descriptor = [0, 2, 1].find(isatty)
  // Before 20.3, Node cannot stat a Windows console.
  const device = descriptor === undefined || env.platform === 'win32' ? undefined : fstatSync(descriptor)
  const name = descriptor === undefined ? 'none' : (device?.rdev ?? process.ppid)
  const opened = device && env.platform === 'linux' ? device.ctimeMs : 0
  return { file: join(dataFolder(env), 'lists', `${name}.json`), opened }
}

type Numbered = SessionName & { number?: number }

/** A list of open sessions shows their own numbers, as `status` does. Any other goes by place. */
const areOpen = (sessions: Numbered[]): boolean =>
  sessions.length > 0 && sessions.every(({ number }) => number !== undefined)

/** `isStatus` is needed only where `status` lists none. */
export function rememberList(env: Environment, sessions: Numbered[], isStatus = areOpen(sessions)): void {
  const { file, opened } = terminalList(env)
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const listed = sessions.map(({ client, id, number }, index) => ({
    client,
    id,
    number: isStatus ? number : index + 1,
  }))
  writeFileSync(file, JSON.stringify({ opened, isStatus, sessions: listed }), { mode: 0o600 })
}

export interface LastList {
  sessions: Map<number, SessionName>
  /** A number that it lacks is an open session's own: it was of open sessions, or there was none. */
  isStatus: boolean
  shownAt: number
}

export function lastList(env: Environment): LastList {
  const { file, opened } = terminalList(env)
  const saved = readObject(file)
  if (saved?.opened !== opened) return { sessions: new Map(), isStatus: true, shownAt: 0 }
  const entries = objects(saved.sessions).map(({ client, id, number }, index): [number, SessionName] => [
    typeof number === 'number' ? number : index + 1,
    { client: string(client) ?? '', id: string(id) ?? '' },
  ])
  return { sessions: new Map(entries), isStatus: saved.isStatus === true, shownAt: statOf(file)?.mtimeMs ?? 0 }
}
