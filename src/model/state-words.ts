// What every surface calls a state, and the place where a session works.
import type { WaitReason } from './events.ts'
import type { FailureKind, TurnFailure } from './failure.ts'
import { type Grouped, type OpenSession, type Session, type StatusGroup, stateGroupOf } from './session.ts'
import { clockOf, dayOf, momentOf } from './time.ts'

export type Stated = Grouped & Partial<Pick<OpenSession, 'failure' | 'concerns'>>
type Evidenced = Partial<Pick<OpenSession, 'evidence'>>
export type StateWord = Exclude<StatusGroup, 'snoozed'> | 'ended'
export type Placed = Pick<OpenSession, 'project' | 'branch' | 'worktree'> & Partial<Pick<OpenSession, 'currentBranch'>>

export const MARKS: Record<StatusGroup | 'ended', string> = {
  waiting: '!',
  done: '✓',
  failed: '✗',
  working: '●',
  idle: '○',
  snoozed: 'z',
  ended: '·',
}

/** Beside a session whose transcript is gone, wherever it is listed. */
export const GONE_MARK = 'transcript gone'

/** For a session whose transcript is gone: what cannot be done with it, and what still can. */
export function goneAdvice({ id, state }: Pick<Session, 'id' | 'state'>): string {
  return `Its transcript is gone, so it cannot be resumed${state === 'ended' ? '' : ' once it is closed'}. ${stillPossible(id)}`
}

/** For a session that no command reopens. Undefined unless an editor or a desktop app had it. */
export function appAdvice(app: Session['app']): string | undefined {
  if (!app || app.kind === 'terminal') return undefined
  return `Open it in ${app.kind === 'desktop' ? `the ${app.name ?? 'desktop'} app` : (app.name ?? 'its editor')}.`
}

export function stillPossible(id: string): string {
  // An odd id would need quotes, and those depend on the shell.
  const exporting = `\`perch show ${/^\w[\w.-]*$/.test(id) ? id : 'ID'} --format markdown\``
  return `You can still read, search, export, review and blame what perch kept. To carry on, give a new session what ${exporting} prints.`
}

const WAITS: Record<WaitReason, string> = {
  permission: 'needs permission',
  question: 'has a question',
  plan: 'has a plan to approve',
}

const FAILURES: Record<FailureKind, string | undefined> = {
  usageLimit: 'usage limit',
  overloaded: 'overloaded',
  auth: 'login needed',
  context: 'context full',
  other: undefined,
}

/** A snoozed session keeps the word for its state: see `snoozeText`. */
export function stateWord(session: Stated): StateWord {
  return session.state === 'ended' ? session.state : stateGroupOf(session)
}

/** Such as "snoozed until 15:40". */
export function snoozeText({ snoozedUntil }: Pick<Grouped, 'snoozedUntil'>, now: number): string | null {
  return snoozedUntil ? `snoozed until ${timeFrom(snoozedUntil, now)}` : null
}

const timeFrom = (at: number, now: number): string => (dayOf(at) === dayOf(now) ? clockOf(at) : momentOf(at))

/** What tells it from other checkouts: its branch, else its worktree's folder, else "detached". Not yet inert. */
export function checkoutName({ project, branch, currentBranch, worktree }: Placed): string | null {
  const known = currentBranch ?? branch
  if (known && known !== 'HEAD') return known
  // Some tools give every worktree the repository's name, each in a folder of its own.
  const folder = worktree?.split(/[/\\]/).findLast((name) => name && name !== project)
  // A recorded `HEAD` proves nothing: clients also record it outside a repository.
  return folder ?? (currentBranch === 'HEAD' ? 'detached' : null)
}

/** Whether `name` is its branch or its checkout's folder, alone or after its project's name as a list shows it. */
export function isCheckoutNamed(session: Placed, name: string): boolean {
  const { project, worktree } = session
  const folders = worktree
    ? [worktree.split(/[/\\]/).at(-1), checkoutName({ project, worktree, branch: null })]
    : [project]
  const names = [checkoutName(session), ...folders].flatMap((each) => each ?? [])
  return names.some((each) => [each, `${project} ${each}`, `${project} (${each})`].includes(name))
}

/** Such as "shop (sign-in)". The main checkout on its usual branch is plain "shop". Not yet inert. */
export function placeName(session: Placed): string | null {
  const checkout = checkoutName(session)
  const isUsual = !session.worktree && (checkout === 'main' || checkout === 'master')
  return session.project && checkout && !isUsual ? `${session.project} (${checkout})` : session.project
}

/** Such as `waiting: permission` or `failed: usage limit`. A question mark says that the state is inferred. */
export function stateText(session: Stated & Evidenced): string {
  const word = stateWord(session)
  const reason = reasonOf(session)
  const own = session.detail === 'completed' || session.detail === word ? null : session.detail
  const detail = own && reason ? `${own} (${reason})` : (own ?? reason)
  return `${word}${detail ? `: ${detail}` : ''}${session.evidence?.some(({ unsure }) => unsure) ? '?' : ''}`
}

/** The state with its gravest concern: `done, but its tests failed`. */
export function stateSummary(session: Stated & Evidenced): string {
  return withConcern(stateText(session), session)
}

export function stateLabel(session: Stated & Evidenced): string {
  return `${MARKS[stateWord(session)]} ${stateText(session)}`
}

/** To follow a name in a sentence, as in "… needs permission" or "… is done in shop, but its tests failed". */
export function statePhrase(session: Stated, project?: string | null): string {
  const word = stateWord(session)
  const place = project ? ` in ${project}` : ''
  const reason = reasonOf(session)
  if (word === 'failed') return `${word}${place}${reason ? `: ${reason}` : ''}`
  // The request is what the user has to answer.
  if (word === 'waiting') return `${WAITS[session.detail as WaitReason] ?? 'is waiting'}${place}`
  return withConcern(`is ${word}${place}`, session)
}

/** A line for why the turn failed, if that is known, and one for each concern with its evidence. Not yet inert. */
export function stateNotes({ failure, concerns = [] }: Pick<Stated, 'failure' | 'concerns'>, now: number): string[] {
  const why = failure ? failureText(failure, now) : ''
  return [...(why ? [why] : []), ...concerns.map(({ says }) => says)]
}

/** A concern names another session by its id. Beside a list of the open ones, its number says more. */
export function withNumbers(says: string, open: OpenSession[]): string {
  return open.reduce(
    (text, { client, id, number }) => text.replace(`: ${client} ${id} `, `: session ${number}, `),
    says,
  )
}

/** When a limit resets, and then why it failed: a long line is cut at its end. Empty if nothing is known. */
export function failureText(failure: TurnFailure, now: number): string {
  return [resetText(failure, now), failureCause(failure)].filter(Boolean).join(' · ')
}

/** The client's own message, or else the kind. Empty if nothing is known. */
export function failureCause({ kind, message }: TurnFailure): string {
  return message ?? FAILURES[kind] ?? ''
}

/** To the end of its sentence. */
const TOLD_RESET = /\b(?:try again at|resets?) (?:(?!\.(?: |$)| · ).){1,40}(?=\.(?: |$)| · |$)/i

/** Such as "resets at 15:00", until it has. A time that could not be read is given in the message's own words. */
export function resetText(failure: TurnFailure | null | undefined, now: number): string {
  if (failure?.resetsAt) return failure.resetsAt > now ? `resets at ${timeFrom(failure.resetsAt, now)}` : ''
  const told = failure?.kind === 'usageLimit' ? TOLD_RESET.exec(failure.message ?? '') : null
  return told && told.index > 0 && /\d/.test(told[0]) ? told[0] : ''
}

/** Why its turn failed, in a word or two, if that is known. */
export function reasonOf({ detail, failure }: Pick<Stated, 'detail' | 'failure'>): string | undefined {
  return detail === 'failed' && failure ? FAILURES[failure.kind] : undefined
}

function withConcern(text: string, { state, detail, concerns = [] }: Stated): string {
  const [gravest] = concerns
  if (!gravest) return text
  const joint = state === 'waiting' || detail === 'failed' ? 'and' : 'but'
  return `${text}${text.endsWith('?') ? '' : ','} ${joint} ${gravest.brief}`
}
