// `status --format`: what a status bar reads. Each has its own markup, which a title must not be taken for.
import { couldNotTell, noneOpen, UsageError } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { groupOf, type OpenSession, type StatusGroup } from '../../../model/session.ts'
import { MARKS, snoozeText, stateNotes, stateSummary } from '../../../model/state-words.ts'
import { inertLine } from '../../../model/text.ts'
import type { Environment } from '../../../system/environment.ts'
import { ownScript } from '../../../system/places.ts'
import { fitted } from '../../../ui/terminal/columns.ts'
import { tally } from '../../../ui/terminal/counts.ts'
import { placeLabels } from '../../../ui/terminal/places.ts'

type Format = (sessions: OpenSession[], env: Environment, now: number, warnings?: string[]) => string[]

const BAR = { placeColumns: 24, nameColumns: 40 }
const MENU = { placeColumns: 40, nameColumns: 60, noteColumns: 72 }
/** Each of these also has the class, and the icon, of the group that it is a part of. */
const WAYBAR_PARENTS: Partial<Record<string, StatusGroup>> = { failed: 'done', snoozed: 'idle' }
const TMUX_STYLES = {
  waiting: 'fg=black,bg=yellow',
  failed: 'fg=red,bold',
  done: 'bold',
  working: 'nobold',
  idle: 'dim',
  snoozed: 'dim',
}

const FORMATS: Record<string, Format> = {
  line(sessions, _env, _now, warnings) {
    const counts = tally(sessions).map(({ words, reasons }) => words + reasons)
    return [[counts.join(', ') + doubt(warnings), ...firstInLine(sessions)].join(' · ')]
  },
  tmux(sessions, _env, _now, warnings) {
    const counts = tally(sessions).map(
      ({ group, marks, reasons }) => `#[${TMUX_STYLES[group]}]${marks}${tmuxText(reasons)}#[default]`,
    )
    return [[counts.join(' ') + doubt(warnings), ...firstInLine(sessions).map(tmuxText)].join(' ')]
  },
  waybar(sessions, _, now, warnings) {
    const lines = menu(sessions, now).flatMap(({ lines }) => lines)
    const tooltip = [...lines, ...rest(sessions)].join('\n').replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    const group = tally(sessions)[0]?.group ?? 'none'
    const wider = WAYBAR_PARENTS[group]
    return [
      JSON.stringify({
        text: marks(sessions) + doubt(warnings),
        tooltip,
        class: wider ? [wider, group] : group,
        alt: wider ?? group,
      }),
    ]
  },
  swiftbar(sessions, env, now, warnings = []) {
    const items = menu(sessions, now).flatMap(({ session, lines }) =>
      lines.map((line) => {
        // There is no escape for the bar that ends the text, or for the backslash of a line break.
        const text = line.replaceAll('|', '¦').replaceAll('\\', '⧵')
        const colour = groupOf(session) === 'failed' ? ' color=red' : ''
        return `${text} | emojize=false symbolize=false${colour}${swiftBarJump(session, env)}`
      }),
    )
    return [
      `${marks(sessions) || MARKS.idle}${doubt(warnings)}${tally(sessions)[0]?.group === 'failed' ? ' | color=red' : ''}`,
      '---',
      ...(items.length > 0 ? items : [noneOpen(warnings)]),
      ...rest(sessions),
    ]
  },
}

export function barFormat(name: string): Format {
  const format = Object.hasOwn(FORMATS, name) ? FORMATS[name] : undefined
  if (!format) throw new UsageError(`--format cannot be "${name}". Use ${Object.keys(FORMATS).join(', ')}`)
  return format
}

/** A bar shows no warnings, so this is all that marks counts as the last known. */
const doubt = (warnings: string[] = []): string => (couldNotTell(warnings) ? '?' : '')

function marks(sessions: OpenSession[]): string {
  return tally(sessions)
    .map((count) => count.marks)
    .join(' ')
}

/** Each with its place, cut to `placeColumns`, and its title. */
function namesOf(sessions: OpenSession[], placeColumns: number): string[] {
  const places = placeLabels(sessions, placeColumns)
  return sessions.map(({ project, client, title }, at) =>
    inertLine([project ? places[at] : client, title].filter(Boolean).join(': ')),
  )
}

function menu(sessions: OpenSession[], now: number): { session: OpenSession; lines: string[] }[] {
  const names = namesOf(sessions, MENU.placeColumns)
  return sessions.slice(0, LIMITS.menuSessions).map((session, at) => {
    // Cut apart from the state, so that a long concern cannot push the branch out.
    const name = fitted(names[at] ?? '', MENU.nameColumns)
    const head = `${MARKS[groupOf(session)]} ${inertLine(stateSummary(session))}  ${name}`
    const doing = session.asks || (!session.failure && session.doing)
    const notes = [snoozeText(session, now), doing, ...stateNotes(session, now)].flatMap((note) => note || [])
    return { session, lines: [head, ...notes.map((note) => fitted(inertLine(`↳ ${note}`), MENU.noteColumns))] }
  })
}

/** The session that has waited longest, or else the one that failed last. */
function firstInLine(sessions: OpenSession[]): string[] {
  const at = sessions.findIndex((session) => ['waiting', 'failed'].includes(groupOf(session)))
  return at < 0 ? [] : [fitted(namesOf(sessions, BAR.placeColumns)[at] ?? '', BAR.nameColumns)]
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
