// `status --format`: what a status bar reads. Each has its own markup, which a title must not be taken for.
import { UsageError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { countByGroup, groupOf, type OpenSession, STATUS_GROUPS, type StatusGroup } from '../../../model/session.ts'
import { MARKS, stateNotes, stateSummary, stateWord } from '../../../model/state-words.ts'
import { inertLine } from '../../../model/text.ts'
import type { Environment } from '../../../system/environment.ts'
import { ownScript } from '../../../system/places.ts'
import { fitted } from '../../../ui/terminal/columns.ts'

type Format = (sessions: OpenSession[], env: Environment, now: number) => string[]

const BAR_COLUMNS = 32
const MENU_COLUMNS = 72
const TMUX_STYLES = {
  waiting: 'fg=black,bg=yellow',
  failed: 'fg=red,bold',
  done: 'bold',
  working: 'nobold',
  idle: 'dim',
  snoozed: 'dim',
}

const FORMATS: Record<string, Format> = {
  line(sessions) {
    const counts = tally(sessions).map(([group, count]) => `${count} ${group}`)
    return [[counts.join(', '), ...firstInLine(sessions)].join(' · ')]
  },
  tmux(sessions) {
    const counts = tally(sessions).map(([each, count]) => `#[${TMUX_STYLES[each]}]${MARKS[each]}${count}#[default]`)
    return [[...counts, ...firstInLine(sessions).map(tmuxText)].join(' ')]
  },
  waybar(sessions, _, now) {
    const lines = sessions.slice(0, LIMITS.menuSessions).flatMap((session) => menuLines(session, now))
    const tooltip = [...lines, ...rest(sessions)].join('\n').replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    const group = sessions[0] ? groupOf(sessions[0]) : 'none'
    return [JSON.stringify({ text: marks(sessions), tooltip, class: group, alt: group })]
  },
  swiftbar(sessions, env, now) {
    const items = sessions.slice(0, LIMITS.menuSessions).flatMap((session) =>
      menuLines(session, now).map((line) => {
        // There is no escape for the bar that ends the text, or for the backslash of a line break.
        const text = line.replaceAll('|', '¦').replaceAll('\\', '⧵')
        return `${text} | emojize=false symbolize=false${swiftBarJump(session, env)}`
      }),
    )
    return [
      marks(sessions) || MARKS.idle,
      '---',
      ...(items.length > 0 ? items : ['No open sessions']),
      ...rest(sessions),
    ]
  },
}

export function barFormat(name: string): Format {
  const format = Object.hasOwn(FORMATS, name) ? FORMATS[name] : undefined
  if (!format) throw new UsageError(`--format cannot be "${name}". Use ${Object.keys(FORMATS).join(', ')}`)
  return format
}

function tally(sessions: OpenSession[]): [StatusGroup, number][] {
  const counts = countByGroup(sessions)
  return STATUS_GROUPS.filter((group) => counts[group] > 0).map((group) => [group, counts[group]])
}

function marks(sessions: OpenSession[]): string {
  return tally(sessions)
    .map(([group, count]) => MARKS[group] + count)
    .join(' ')
}

const nameOf = ({ project, client, title }: OpenSession): string =>
  inertLine([project ?? client, title].filter(Boolean).join(': '))

function menuLines(session: OpenSession, now: number): string[] {
  const head = `${MARKS[stateWord(session)]} ${stateSummary(session)}  ${nameOf(session)}`
  const notes = stateNotes(session, now).map((note) => `↳ ${note}`)
  return [head, ...notes].map((line) => fitted(inertLine(line), MENU_COLUMNS))
}

/** The session that has waited longest, if one waits. */
function firstInLine([first]: OpenSession[]): string[] {
  return first?.state === 'waiting' ? [fitted(nameOf(first), BAR_COLUMNS)] : []
}

function rest({ length }: OpenSession[]): string[] {
  return length > LIMITS.menuSessions ? [`and ${length - LIMITS.menuSessions} more`] : []
}

/** tmux halves a run of `#` when it expands it, unless a bracket follows, and again when it draws it. */
function tmuxText(text: string): string {
  return text.replace(/(#+)(\[?)/g, (_, run, bracket) => '#'.repeat(run.length * (bracket ? 2 : 4)) + bracket)
}

/** SwiftBar may hand these to a shell, so a session with an odd id gets no click. */
function swiftBarJump({ id }: OpenSession, env: Environment): string {
  const argv = [process.execPath, ownScript(env), 'jump', id]
  if (!/^\w[\w.-]*$/.test(id) || argv.some((word) => /["\\]/.test(word))) return ''
  const words = argv.map((word, index) => `${index === 0 ? 'bash' : `param${index}`}="${word}"`)
  return ` ${words.join(' ')} terminal=false refresh=true`
}
