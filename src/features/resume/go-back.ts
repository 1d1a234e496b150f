// Goes back to a session, or starts a fresh one, wherever the user wants it.

import type { Client } from '../../clients/client.ts'
import { CLIENTS } from '../../clients/index.ts'
import { askDaemon } from '../../daemon/ask.ts'
import { jumpTo } from '../../engine/actions/jump.ts'
import { desktopOf } from '../../engine/desktop.ts'
import { activeRoot, clientNamed } from '../../engine/ingest/roots.ts'
import { poll } from '../../engine/live/poll.ts'
import { noteLaunch } from '../../engine/live/terminal-bindings.ts'
import type { Perch } from '../../engine/perch.ts'
import { labelOf, rootVariables } from '../../engine/sessions/record.ts'
import { filteredKeys, type SessionRow, sessionAt } from '../../engine/store/sessions.ts'
import { Failure } from '../../model/errors.ts'
import type { Launch } from '../../model/shell.ts'
import { inertLine } from '../../model/text.ts'
import { type Environment, expandPath } from '../../system/environment.ts'
import { isFolder } from '../../system/files.ts'
import { checkMount } from '../../system/mounts/guard.ts'
import { copiesOf, directly } from '../../system/programs/installed.ts'
import { runInTerminal } from '../../system/programs/run-in-terminal.ts'
import { openBeside, sendToSurface } from '../../terminals/open.ts'
import type { Spot } from '../../terminals/terminal.ts'
import { parseClient } from '../../ui/search-options.ts'
import { launchOf } from './resume.ts'

export interface Destination {
  /** `here` when absent. */
  in?: 'here' | Spot | undefined
  /** An existing tmux pane or cmux surface. */
  surface?: string | undefined
  /** In place of the session's own, or of the current one. */
  folder?: string | undefined
}

/** For `here`, the caller gives up the terminal and passes `launch` to `runHere`. Otherwise it is done. */
export type Opened = { launch: Launch; message?: undefined } | { launch?: undefined; message: string }

/** Ask the user, and call again with `folder`. */
export class FolderGone extends Failure {
  /** The main repository, when it still exists. */
  readonly repository: string | null

  constructor({ cwd, worktree, projectPath }: SessionRow) {
    super(`its ${worktree && !isFolder(worktree) ? 'worktree' : 'folder'}, ${cwd}, is gone`)
    this.repository = projectPath && isFolder(projectPath) ? projectPath : null
  }
}

/** Jumps to a session that is still open. Throws a `Failure` that says why it cannot go back. */
export async function goBack(perch: Perch, row: SessionRow, destination: Destination = {}): Promise<Opened> {
  const { all, silent } = await poll(perch)
  const live = all.find(({ key }) => key === row.key)
  const unseen = [...all, ...silent].find(({ key }) => key === row.key)
  if (unseen?.isOutOfSight) {
    const { resume } = unseen.session
    const cause = 'this session may still be open in another container or machine, so no second copy was started.'
    throw new Failure(inertLine(resume ? `${cause} If it is not: ${resume}` : cause))
  }
  if (live && !live.attach) {
    const { ok, message } = await jumpTo(perch, live)
    if (live.session.unseen) await askDaemon(perch.env, 'refresh', {})
    if (!ok) throw new Failure(`this session is still open, so no second copy was started. ${message}`)
    return { message }
  }
  const launch = launchOf(perch, row)
  if (destination.folder === undefined && row.cwd) {
    checkMount(row.cwd)
    if (!isFolder(row.cwd)) throw new FolderGone(row)
  }
  const went = await go(perch, row.client, { ...launch, argv: live?.attach ?? launch.argv }, destination)
  await noteLaunch(perch, row.key, went.launch !== undefined)
  return went
}

/** With no client named, the one that was used last. */
export async function startNew(perch: Perch, name: string | undefined, destination: Destination = {}): Promise<Opened> {
  const client = name === undefined ? usualClient(perch) : clientNamed(parseClient(name))
  if (!client) throw new Failure('no client is installed, or none is on the PATH')
  if (!client.start) throw new Failure(`${client.label} has no command that starts a session`)
  return go(perch, client.name, { cwd: null, argv: client.start, variables: {} }, destination)
}

export function startableClients(env: Environment): Client[] {
  return CLIENTS.filter(({ start }) => start?.[0] && copiesOf(start[0], env).length > 0)
}

/** Gives the client's exit status. */
export async function runHere(perch: Perch, launch: Launch): Promise<number> {
  const status = await runInTerminal(launch, perch.env)
  // A look, while the terminal is still there, records that the user left the session.
  if ((await perch.machine()).process(process.pid)?.tty) await poll(perch)
  return status
}

async function go(perch: Perch, client: string, launch: Launch, destination: Destination): Promise<Opened> {
  const { env } = perch
  const { in: spot = 'here', surface, folder } = destination
  const cwd = folder === undefined && launch.cwd ? launch.cwd : expandPath(env, folder ?? '.')
  checkMount(cwd)
  if (!isFolder(cwd)) throw new Failure(`there is no folder ${cwd}`)
  const [program = ''] = launch.argv
  // A surface's shell has a PATH of its own.
  if (surface === undefined && copiesOf(program, env).length === 0)
    throw new Failure(`cannot start ${labelOf(client)}: ${program} is not installed, or not on the PATH`)
  if (surface === undefined && spot === 'here') return { launch: { ...launch, cwd } }

  const variables = { ...movedRoot(perch, client), ...launch.variables }
  const elsewhere = { cwd, argv: directly(launch.argv, env), variables }
  const caller = { ...(await desktopOf(perch)), pid: process.pid, shell: env.variables.SHELL }
  const place = await (surface === undefined && spot !== 'here'
    ? openBeside(caller, spot, elsewhere)
    : sendToSurface(caller, surface ?? '', elsewhere))
  return { message: inertLine(`Opened ${labelOf(client)} in ${cwd}: ${place}.`) }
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
