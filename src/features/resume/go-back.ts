// Goes back to a session, or starts a fresh one, wherever the user wants it.

import type { Client } from '../../clients/client.ts'
import { CLIENTS, labelOf } from '../../clients/index.ts'
import { desktopOf } from '../../engine/actions/jump.ts'
import type { SessionName } from '../../engine/api.ts'
import type { Engine } from '../../engine/engine.ts'
import { activeRoot, clientNamed, typedClient } from '../../engine/ingest/roots.ts'
import { unlessProbeFails, whyUnchecked } from '../../engine/live/failed-probes.ts'
import type { Live } from '../../engine/live/live-session.ts'
import { poll } from '../../engine/live/poll.ts'
import { bindLaunch } from '../../engine/live/terminal-bindings.ts'
import type { Perch } from '../../engine/perch.ts'
import { sideOfRow } from '../../engine/sessions/other-side.ts'
import { type Resumption, resumeLaunch, rootVariables, shownCommand } from '../../engine/sessions/record.ts'
import { type Flags, liftsLimits } from '../../engine/sessions/resume-flags.ts'
import { filteredKeys } from '../../engine/store/filter.ts'
import { lastRun, recordedApp, type SessionRow, saveRun, sessionAt, sessionNamed } from '../../engine/store/sessions.ts'
import { Failure } from '../../model/errors.ts'
import type { Session } from '../../model/session.ts'
import { isSameSession } from '../../model/session.ts'
import type { Launch } from '../../model/shell.ts'
import { commandLine, idWord } from '../../model/shell.ts'
import { appAdvice, stillPossible } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { type Environment, expandPath } from '../../system/environment.ts'
import { isFolder } from '../../system/files.ts'
import { checkMount } from '../../system/mounts/guard.ts'
import { copiesOf, directly } from '../../system/programs/installed.ts'
import { runInTerminal } from '../../system/programs/runner.ts'
import { openBeside, sendToSurface } from '../../terminals/open.ts'
import type { Placement } from '../../terminals/terminal.ts'
import { givenText, notesOn } from './notes.ts'

export interface Destination {
  /** `here` when absent. */
  in?: 'here' | Placement | undefined
  /** An existing tmux pane or cmux surface. */
  surface?: string | undefined
  /** In place of the session's own, or of the current one. */
  folder?: string | undefined
  /** Also gives back what turned off or loosened the session's permission checks. */
  samePermissions?: boolean | undefined
  /** Starts it even without something that may have restricted it. */
  lessRestricted?: boolean | undefined
  /** Its last result stays unread, though it is opened again. */
  keepUnread?: boolean | undefined
}

/** For `here`, the caller gives up the terminal and passes `launch` to `runHere`. Otherwise it is done. */
export type Opened = ({ launch: Launch; message?: undefined } | { launch?: undefined; message: string }) & {
  /** To show first: the flags that the session is given, and what it had and is not given. */
  notes?: string[]
}

/** Ask the user, and call again with `folder`. */
export class FolderGone extends Failure {
  /** The main repository, when it still exists. */
  readonly repository: string | null

  constructor({ cwd, worktree, projectPath }: Pick<Session, 'cwd' | 'worktree' | 'projectPath'>) {
    super(`its ${worktree && !isFolder(worktree) ? 'worktree' : 'folder'}, ${cwd}, is gone`)
    this.repository = projectPath && isFolder(projectPath) ? projectPath : null
  }
}

/** Jumps to a session that is still open. Throws a `Failure` that says why it cannot go back. */
export async function goBack(engine: Engine, session: SessionName, destination: Destination = {}): Promise<Opened> {
  const { perch } = engine
  const { all, silent, closed, unchecked } = await engine.snapshot('open')
  const isIt = (each: Live): boolean => isSameSession(each.session, session)
  const running = closed.filter(({ isOutOfSight }) => !isOutOfSight).find(isIt)
  const [live, unseen] = [all.find(isIt) ?? (running?.attach && running), [...all, ...silent].find(isIt)]
  const stored = sessionNamed(perch.store, session.client, session.id)
  if (whyUnchecked(unchecked, session.client, stored?.root ?? null)) {
    const cause = 'could not tell whether this session is still open, so no second copy was started.'
    throw refusal(perch, session, destination, cause, 'If it is not')
  }
  if (unseen?.isOutOfSight) {
    const side = stored && sideOfRow(perch, stored)?.side
    const where = side ? `on ${side.label}` : 'in another container or machine'
    const cause = `this session may still be open ${where}, so no second copy was started.`
    throw refusal(perch, session, destination, cause, 'If it is not')
  }
  if (!live && running?.session.pid && (await perch.machine()).process(running.session.pid)) {
    const cause = `this session was dismissed as ended, but process ${running.session.pid} still has it open, so no second copy was started.`
    throw refusal(perch, session, destination, cause, 'Quit that one first, or run')
  }
  if (live && !live.attach) {
    const { ok, message } = await engine.act('jump', { session })
    if (!ok) throw new Failure(`this session is still open, so no second copy was started. ${message}`)
    return { message }
  }
  const row = rowOf(perch, session)
  const launch = launchOf(engine, row, destination.samePermissions, destination.folder)
  if (!live && liftsLimits(launch.flags) && !destination.lessRestricted)
    throw wouldLift(perch, row, launch, destination)
  if (destination.folder === undefined && row.cwd && canSee(launch, row.cwd)) {
    checkMount(row.cwd)
    if (!isFolder(row.cwd)) throw new FolderGone(row)
  }
  const opened = await go(perch, row.client, { ...launch, argv: live?.attach ?? launch.argv }, destination)
  if (!launch.side) await unlessProbeFails(() => bindLaunch(perch, row.key, opened.launch !== undefined))
  // A session that never stopped runs on as it was.
  if (live) return opened
  rememberLaunch(perch, row, launch.flags, destination)
  const given = givenText(launch.flags)
  return { ...opened, notes: [...(given ? [`resuming with ${given}`] : []), ...notesOn(launch.flags, row.client)] }
}

/** Ends with the client's own command, if there is one. */
function refusal(
  perch: Perch,
  name: SessionName,
  { samePermissions }: Destination,
  cause: string,
  lead: string,
): Failure {
  const row = sessionNamed(perch.store, name.client, name.id)
  const launch = row && resumeLaunch(row, perch, samePermissions)
  if (!launch) return new Failure(cause)
  const warning = liftsLimits(launch.flags) ? ` (${notesOn(launch.flags, name.client)[0]})` : ''
  return new Failure(inertLine(`${cause} ${lead}${warning}: ${commandLine(launch, perch.env.platform)}`))
}

function wouldLift(
  { env }: Perch,
  row: SessionRow,
  launch: Launch & { flags: Flags },
  { samePermissions }: Destination,
): Failure {
  const again = `perch resume ${idWord(row.id, env.platform)}${samePermissions ? ' --same-permissions' : ''}`
  const advice = `To go on all the same: \`${again} --less-restricted\`. Or add what is missing to`
  const why = notesOn(launch.flags, row.client).join('; ')
  return new Failure(inertLine(`not started, since ${why}. ${advice}: ${commandLine(launch, env.platform)}`))
}

function rememberLaunch(
  { store, now }: Perch,
  { key }: SessionRow,
  { withheld: options }: Flags,
  { keepUnread }: Destination,
): void {
  // Read again, since the daemon may have seen the new process by now.
  const row = sessionAt(store, key)
  const run = row && lastRun(row)
  // The client will record the stricter mode, and the user may yet quit and ask for the other.
  const withheld = Object.keys(options).length > 0 ? { at: now(), options } : undefined
  const unreadAt = keepUnread ? now() : undefined
  if (withheld || unreadAt || run)
    saveRun(store, key, { pid: 0, startedAt: 0, options: {}, ...run, withheld, unreadAt })
}

export function copiedCommand(engine: Engine, session: SessionName): string {
  return shownCommand(launchOf(engine, session), session.id, engine.perch.env)
}

export function launchOf(
  { perch }: Engine,
  session: SessionName,
  samePermissions = false,
  folder?: string,
): Resumption {
  const row = rowOf(perch, session)
  const launch = resumeLaunch(
    row,
    perch,
    samePermissions,
    folder === undefined ? folder : expandPath(perch.env, folder),
  )
  if (launch) return launch
  if (row.otherSide && !sideOfRow(perch, row)) {
    const { name } = JSON.parse(row.otherSide)
    throw new Failure(`this session cannot be resumed: it ran on ${name}, which is gone. ${stillPossible(row.id)}`)
  }
  const label = labelOf(row.client)
  const isGone = row.sourceGone || !row.source
  const why = isGone ? `${label} no longer has its transcript` : `${label} has no command for that`
  const advice = (!isGone && appAdvice(recordedApp(row))) || stillPossible(row.id)
  throw new Failure(inertLine(`this session cannot be resumed: ${why}. ${advice}`))
}

/** False for a folder that only the other side of WSL may have: in a stopped distribution, or off the profile's drive. */
export function canSee({ side }: Pick<Resumption, 'side'>, folder: string): boolean {
  if (!side) return true
  const driveOf = (path: string): string | undefined => side.there(path)?.slice(0, 2).toUpperCase()
  return side.env.platform === 'win32' ? driveOf(folder) === driveOf(side.env.home) : side.state() === 'running'
}

function rowOf({ store }: Perch, { client, id }: SessionName): SessionRow {
  const row = sessionNamed(store, client, id)
  if (!row) throw new Failure('this session has no prompt yet')
  return row
}

/** With no client named, the one that was used last. */
export async function startNew(
  { perch }: Engine,
  name: string | undefined,
  destination: Destination = {},
): Promise<Opened> {
  const client = name === undefined ? usualClient(perch) : typedClient(name)
  if (!client) throw new Failure('no client is installed, or none is on the PATH')
  if (!client.start) throw new Failure(`${client.label} has no command that starts a session`)
  return go(perch, client.name, { cwd: null, argv: client.start, variables: {} }, destination)
}

export function startableClients(env: Environment): Client[] {
  return CLIENTS.filter(({ start }) => start?.[0] && copiesOf(start[0], env).length > 0)
}

/** Gives the client's exit status. */
export async function runHere(engine: Engine, launch: Launch): Promise<number> {
  const { perch } = engine
  const status = await runInTerminal(launch, perch.env)
  // A poll, while the terminal is still there, records that the user left the session.
  if (await unlessProbeFails(async () => (await perch.machine()).process(process.pid)?.tty)) await poll(perch)
  return status
}

async function go(
  perch: Perch,
  client: string,
  launch: Launch & Pick<Resumption, 'side'>,
  destination: Destination,
): Promise<Opened> {
  const { env } = perch
  const { in: spot = 'here', surface, folder } = destination
  const { side } = launch
  const named = folder === undefined && launch.cwd ? launch.cwd : expandPath(env, folder ?? '.')
  // The command for the other side of WSL goes to its folder by itself.
  const cwd = side ? env.home : named
  if (!side || side.state() === 'running') {
    checkMount(named)
    if (!isFolder(named)) throw new Failure(`there is no folder ${named}`)
  }
  const [program = ''] = launch.argv
  // A surface's shell has a PATH of its own, and so has the other side.
  if (surface === undefined && !side && copiesOf(program, env).length === 0)
    throw new Failure(`cannot start ${labelOf(client)}: ${program} is not installed, or not on the PATH`)
  if (surface === undefined && spot === 'here') return { launch: { ...launch, cwd } }

  const variables = { ...(!side && movedRoot(perch, client)), ...launch.variables }
  const elsewhere = { cwd, argv: directly(launch.argv, env), variables }
  const caller = { ...(await desktopOf(perch)), pid: process.pid, shell: env.variables.SHELL }
  const place = await (surface === undefined && spot !== 'here'
    ? openBeside(caller, spot, elsewhere)
    : sendToSurface(caller, surface ?? '', elsewhere))
  return { message: inertLine(`Opened ${labelOf(client)} ${side ? `on ${side.label}` : `in ${cwd}`}: ${place}.`) }
}

/** Another tab does not inherit the variable that moves the client's folder here. */
function movedRoot({ env }: Perch, name: string): Record<string, string> {
  const client = clientNamed(name)
  return client?.rootVariable && env.variables[client.rootVariable]
    ? rootVariables(client, activeRoot(client, env))
    : {}
}

function usualClient({ store, env }: Perch): Client | undefined {
  const lastUse = ({ name }: Client): number => {
    const [key] = filteredKeys(store, { client: name }, undefined, 1)
    return (key !== undefined && sessionAt(store, key)?.updatedAt) || 0
  }
  return startableClients(env).sort((a, b) => lastUse(b) - lastUse(a))[0]
}
