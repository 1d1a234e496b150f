// From a stored row to the record that surfaces show.

import { dirname } from 'node:path'
import type { Client } from '../../clients/client.ts'
import { Failure } from '../../model/errors.ts'
import { UNEXPLAINED } from '../../model/failure.ts'
import type { Session } from '../../model/session.ts'
import { commandLine, idWord, type Launch } from '../../model/shell.ts'
import type { Environment } from '../../system/environment.ts'
import type { Side } from '../../system/wsl/side.ts'
import type { SessionName } from '../api.ts'
import { activeRoot, clientNamed } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import { recordedApp, type SessionRow } from '../store/sessions.ts'
import { sideOfRow } from './other-side.ts'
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
export function endedSession(row: SessionRow, perch: Perch): Session {
  const { env, roots } = perch
  const { client, id, title, firstPrompt, project, projectPath, cwd, branch, worktree, startedAt, updatedAt, source } =
    row
  const launch = resumeLaunch(row, perch)
  return {
    ...{ client, id, title, firstPrompt, project, projectPath, cwd, branch, worktree, startedAt, updatedAt, source },
    label:
      roots.find((root) => root.path === row.root && root.client.name === client)?.label ??
      sideOfRow(perch, row)?.side.label ??
      null,
    app: recordedApp(row),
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

/** With a `side`, the command crosses WSL's border, and goes to the session's folder by itself. */
export type Resumption = Launch & { flags: Flags; side?: Side }

/** Only with `mayLoosen` does it have what turns off or loosens permission checks. `folder` replaces its own. */
export function resumeLaunch(row: SessionRow, perch: Perch, mayLoosen = false, folder?: string): Resumption | null {
  const { client: name, id, root, source, sourceGone } = row
  const client = clientNamed(name)
  const { side, cwd = row.cwd } = sideOfRow(perch, row) ?? {}
  const env = side?.env ?? perch.env
  // A client would take such an id for a flag.
  if (!client || !source || sourceGone || id.startsWith('-') || (row.otherSide && !side)) return null
  if (env.platform === 'win32' && UNSAFE_ON_WINDOWS.test(id)) return null
  const argv = client.resume({ id, source }, env)
  if (!argv) return null
  const flags = resumeFlags(row, client, env, mayLoosen, side)
  // The client's own command may have one of its switches already.
  const added = flags.given.filter((words) => words.length > 1 || !argv.includes(words[0] ?? '')).flat()
  if (!side) {
    const isElsewhere = root !== null && root !== activeRoot(client, env)
    return {
      cwd: folder ?? cwd,
      argv: [...argv, ...added],
      variables: isElsewhere ? rootVariables(client, root) : {},
      flags,
    }
  }

  const there = (path: string): string => side.there(path) ?? path
  const isUsual = perch.roots.some((each) => each.path === root && (each.side ?? each.sharedWith) === side)
  const variables = Object.entries(root === null || isUsual ? {} : rootVariables(client, root))
  const launch = {
    cwd: folder === undefined ? cwd : there(folder),
    argv: [...argv.map((word) => (word === source ? there(word) : word)), ...added],
    variables: Object.fromEntries(variables.map(([variable, path]) => [variable, there(path)])),
  }
  return { cwd: null, argv: side.command(launch), variables: {}, flags, side }
}

/** What has the client use `root` as its folder. */
export function rootVariables(client: Client, root: string): Record<string, string> {
  return client.rootVariable ? { [client.rootVariable]: client.rootName ? dirname(root) : root } : {}
}

export function checkHost(name: SessionName): SessionName {
  if (name.host) throw new Failure(`this perch knows no machine "${name.host}"`)
  return name
}
