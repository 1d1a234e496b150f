import type { Engine } from '../../../engine/engine.ts'
import { isUncheckedHere } from '../../../engine/live/failed-probes.ts'
import { clearBinding } from '../../../engine/live/terminal-bindings.ts'
import { endedSession } from '../../../engine/sessions/record.ts'
import { type Flags, liftsLimits } from '../../../engine/sessions/resume-flags.ts'
import type { SessionRow } from '../../../engine/store/sessions.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { isSameSession } from '../../../model/session.ts'
import { commandLine, idWord } from '../../../model/shell.ts'
import { checkoutName, goneAdvice } from '../../../model/state-words.ts'
import { inertLine, plural } from '../../../model/text.ts'
import { clockOf, dayOf } from '../../../model/time.ts'
import { ask, canAsk, eachSessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { rememberList } from '../../../ui/terminal/session-list.ts'
import { CAUSES } from '../causes.ts'
import { type Destination, launchOf } from '../go-back.ts'
import { WAS } from '../last-state.ts'
import { type Lost, lostSessions } from '../lost.ts'
import { givenText, notesOn } from '../notes.ts'
import { arrive, destinationOf, goBackAsking } from './open.ts'

export async function run(input: Input): Promise<number | undefined> {
  const { env, words, has } = input
  const { in: spot = 'tab', samePermissions, lessRestricted } = destinationOf(input)
  const destination = { in: spot, samePermissions, lessRestricted }
  if (words.length > 0 && has('all')) throw new UsageError('name sessions or use --all, not both')
  const engine = await input.engine()
  const { perch } = engine
  const { all, silent, unchecked } = await engine.snapshot('history')
  if (isUncheckedHere(unchecked))
    throw new Failure('could not tell which sessions went down, so none was reopened. Try again.')
  const lost = await lostSessions(perch, [...all, ...silent])
  const chosen = words.length > 0 ? await named(engine, lost, words) : lost
  const sessions = chosen.map(({ row, ...loss }) => {
    const { flags } = launchOf(engine, row)
    return {
      ...endedSession(row, perch),
      ...loss,
      notes: notesOn(flags, row.client),
      lessRestricted: liftsLimits(flags),
    }
  })
  if (has('json')) return void printJson(sessions)
  const unsure = silent.filter(({ hidden }) => !hidden).length
  if (unsure > 0) warn(`left out ${plural(unsure, 'session')} that may still be open in another container or machine`)
  if (lost.length === 0) return void warn('no session is known to have gone down. `perch find` lists the latest.')
  if (has('print')) return void print(chosen.map(({ row }) => commandOf(engine, row, destination)))
  if (has('forget')) {
    for (const { row } of chosen) clearBinding(perch, row.key)
    return void print([`Took ${plural(chosen.length, 'session')} off the list.`])
  }
  if (words.length > 0 || has('all')) return reopen(engine, chosen, destination)

  rememberList(env, sessions)
  print(lost.flatMap((each, index) => described(each, index, launchOf(engine, each.row, samePermissions).flags)))
  if (!canAsk()) return void warn('`perch restore --all` reopens them all, and `perch restore 1 2` those two')
  const answer = await ask('Reopen which? Numbers, "all", or Enter for none: ')
  if (!answer) return undefined
  return reopen(engine, /^a(ll)?$/i.test(answer) ? lost : await named(engine, lost, [answer]), destination)
}

async function named(engine: Engine, lost: Lost[], words: string[]): Promise<Lost[]> {
  const { env } = engine.perch
  const found = new Set<Lost>()
  const refs = words.join(' ').match(/[^\s,]+/g) ?? []
  const choosing = { among: lost.map(({ row }) => row), cached: true }
  for (const { ref, session } of await eachSessionCalled({ env, sessions: engine }, refs, choosing)) {
    const one = lost.find(({ row }) => isSameSession(row, session))
    const way = session.sourceGone
      ? goneAdvice(session)
      : `\`perch resume ${idWord(session.id, env.platform)}\` goes to it.`
    if (!one) throw new Failure(`${ref} is not among the sessions that went down. ${way}`)
    found.add(one)
  }
  return [...found]
}

function described({ row, cause, lastSeenAt, was }: Lost, index: number, flags: Flags): string[] {
  const { bold, dim, cyan, magenta, yellow } = paletteFor()
  const [checkout, given] = [checkoutName(row), givenText(flags)]
  const place = inertLine(`${row.cwd ?? '-'}${checkout ? ` (${checkout})` : ''}`)
  return [
    `${bold(`[${index + 1}]`)} ${magenta(row.client)}  ${cyan(place)}  ${bold(nameOf(row))}`,
    dim(`    open on ${dayOf(lastSeenAt)} at ${clockOf(lastSeenAt)}; ${CAUSES[cause]}`),
    ...(was ? [`    ${bold(WAS[was])}`] : []),
    ...(given ? [`    ${dim('with')} ${given}`] : []),
    ...notesOn(flags, row.client).map((note) => `    ${yellow(note)}`),
    ...(liftsLimits(flags) ? [`    ${yellow('it is reopened only with --less-restricted')}`] : []),
  ]
}

function commandOf(engine: Engine, row: SessionRow, { samePermissions }: Destination): string {
  const launch = launchOf(engine, row, samePermissions)
  for (const note of notesOn(launch.flags, row.client)) warn(`${nameOf(row)}: ${note}`)
  return commandLine(launch, engine.perch.env.platform)
}

/** One that cannot be opened does not hold up the rest. */
async function reopen(engine: Engine, chosen: Lost[], destination: Destination): Promise<number | undefined> {
  if (destination.in === 'here' && chosen.length > 1) throw new UsageError('--in here takes one session')
  let status: number | undefined
  for (const { row, was } of chosen) {
    try {
      const keepUnread = (was === 'done' || was === 'failed') && destination.in !== 'here'
      const opened = await goBackAsking(engine, row, { ...destination, keepUnread })
      const notes = [...(was ? [WAS[was]] : []), ...(opened.notes ?? [])].map((note) => `${nameOf(row)}: ${note}`)
      status = (await arrive(engine, { ...opened, notes })) ?? status
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      warn(`${nameOf(row)}: ${error.message}`)
      status = 1
    }
  }
  return status
}

const nameOf = ({ title, id }: SessionRow): string => inertLine(title ?? id)
