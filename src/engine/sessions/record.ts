// From a stored row to the record that surfaces show.

import { dirname } from 'node:path'
import type { Client } from '../../clients/client.ts'
import { Failure } from '../../model/errors.ts'
import { UNEXPLAINED } from '../../model/failure.ts'
import type { Session } from '../../model/session.ts'
import { commandLine, idWord, type Launch } from '../../model/shell.ts'
import type { Environment } from '../../system/environment.ts'
import type { SessionName } from '../api.ts'
import { activeRoot, clientNamed } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import type { SessionRow } from '../store/sessions.ts'
import { type Flags, liftsLimits, resumeFlags, UNSAFE_ON_WINDOWS } from './resume-flags.ts'

/** With the state of the open session that it is, if it is one. */
export function currentSession(
  row: SessionRow,
  perch: Perch,
  open: { key: number | undefined; session: Session }[],
): Session {
  const live = open.find(({ key }) => key === row.key)?.session
  return {
    ...endedSession(row, perch),
    ...(live && { state: live.state, detail: live.detail, sourceGone: live.sourceGone }),
    ...(live && { failure: live.failure, concerns: live.concerns, worktree: live.worktree, app: live.app }),
  }
}

/** As it stands if no process has it open. */
export function endedSession(row: SessionRow, { env, roots }: Perch): Session {
  const { client, id, title, firstPrompt, project, projectPath, cwd, branch, worktree, startedAt, updatedAt, source } =
    row
  const launch = resumeLaunch(row, env)
  return {
    ...{ client, id, title, firstPrompt, project, projectPath, cwd, branch, worktree, startedAt, updatedAt, source },
    label: roots.find((root) => root.path === row.root && root.client.name === client)?.label ?? null,
    app: JSON.parse(row.app ?? 'null'),
    sourceGone: row.sourceGone === 1,
    state: 'ended',
    detail: row.detail,
    failure: row.detail === 'failed' ? (JSON.parse(row.failure ?? 'null') ?? UNEXPLAINED) : null,
    concerns: JSON.parse(row.concerns ?? '[]'),
    resume: launch && shownCommand(launch, id, env),
  }
}

/** Where no warning goes with it, a command that would lift a restriction gives way to perch's own, which explains. */
export function shownCommand(launch: Launch & { flags: Flags }, id: string, { platform }: Environment): string {
  return liftsLimits(launch.flags) ? `perch resume ${idWord(id, platform)}` : commandLine(launch, platform)
}

/** Only with `mayLoosen` does it have what turns off or loosens permission checks. */
export function resumeLaunch(row: SessionRow, env: Environment, mayLoosen = false): (Launch & { flags: Flags }) | null {
  const { client: name, id, cwd, root, source, sourceGone } = row
  const client = clientNamed(name)
  // A client would take such an id for a flag.
  if (!client || !source || sourceGone || id.startsWith('-')) return null
  if (env.platform === 'win32' && UNSAFE_ON_WINDOWS.test(id)) return null
  const argv = client.resume({ id, source }, env)
  if (!argv) return null
  const isElsewhere = root !== null && root !== activeRoot(client, env)
  const flags = resumeFlags(row, client, env, mayLoosen)
  // The client's own command may have one of its switches already.
  const added = flags.given.filter((words) => words.length > 1 || !argv.includes(words[0] ?? ''))
  return {
    cwd,
    argv: [...argv, ...added.flat()],
    variables: isElsewhere && client.rootVariable ? rootVariables(client, root) : {},
    flags,
  }
}

/** What has the client use `root` as its folder. */
export function rootVariables(client: Client, root: string): Record<string, string> {
  return client.rootVariable ? { [client.rootVariable]: client.rootName ? dirname(root) : root } : {}
}

export function checkHost(name: SessionName): SessionName {
  if (name.host) throw new Failure(`this perch knows no machine "${name.host}"`)
  return name
}
