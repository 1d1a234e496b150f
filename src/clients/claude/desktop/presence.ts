// The open sessions of the desktop app's tasks. Claude Code runs for each on this machine, or in a virtual one.
import { join } from 'node:path'
import { type Json, parseObject, string, time } from '../../../model/json.ts'
import type { ClientStatus, Evidence } from '../../../model/state.ts'
import type { Environment } from '../../../system/environment.ts'
import { readEnd, readObject } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import type { Presence } from '../../client.ts'
import { DESKTOP_APP } from '../entrypoints.ts'
import { presence } from '../presence.ts'
import { isCowork, rootOf, type Task } from './folders.ts'
import { foldersOf } from './record.ts'

/** The virtual machine has a clock of its own. */
const CLOCK_SLACK_MS = 60_000
const AUDIT_BYTES = 128 * 1024
const IN_VM: Evidence = {
  source: 'process',
  says: "it runs in the desktop app's virtual machine, where perch cannot tell whether it lives",
  unsure: true,
}

export async function taskPresence(task: Task, machine: Machine, env: Environment): Promise<Presence[]> {
  const { platform } = env
  const isInVm = ({ cwd, pidDomain }: Json): boolean =>
    !!string(cwd)?.startsWith('/sessions/') || (platform !== 'linux' && !!string(pidDomain)?.startsWith('linux:'))
  const root = rootOf(task)
  const sessions = await presence(root, machine, env, isInVm)
  if (sessions.length === 0) return []
  const facts = (task.record && readObject(task.record)) || {}
  return sessions.flatMap((session): Presence | [] => {
    const isOutOfSight = session.aliveAt !== undefined
    // A virtual machine that is switched off leaves its status files behind.
    const isReplaced = !!facts.cliSessionId && facts.cliSessionId !== session.id
    if (isOutOfSight && (facts.isArchived === true || isReplaced || hasAppQuit(session, machine, platform))) return []
    // Field by field, so that nothing of a virtual machine's process is passed on.
    const { id, pid, attached, openedAt, aliveAt } = session
    return {
      ...{ id, pid, attached, openedAt, ...(aliveAt !== undefined && { aliveAt }) },
      app: DESKTOP_APP,
      cwd: isCowork(root) ? (foldersOf(facts)[0] ?? null) : session.cwd,
      sources: task.record ? [...session.sources, { path: task.record, format: 'record' }] : session.sources,
      evidence: isOutOfSight ? [IN_VM] : session.evidence,
      status(activity, now, hooks) {
        const own = session.status(activity, now, hooks)
        const isKnown = (own && !own.evidence.unsure) || activity.openTools.length === 0
        return (!isKnown && askedIn(task, session.openedAt ?? 0)) || own
      },
    }
  })
}

/** For the versions that write no state: the app logs each of its permission dialogs, and the answer. */
function askedIn({ folder }: Task, openedAt: number): ClientStatus | undefined {
  let unanswered: number[] = []
  for (const line of readEnd(join(folder, 'audit.jsonl'), 'tail', AUDIT_BYTES).split('\n')) {
    const { type, subtype, _audit_timestamp } = parseObject(line) ?? {}
    const at = time(_audit_timestamp) ?? 0
    if (type === 'result') unanswered = []
    else if (subtype === 'permission_response') unanswered.shift()
    else if (subtype === 'permission_request' && at >= openedAt) unanswered.push(at)
  }
  const evidence = { source: 'audit log', says: 'the app asked for permission, and has no answer yet' }
  return unanswered.length > 0 ? { state: 'waiting', reason: 'permission', since: unanswered[0], evidence } : undefined
}

/** No process of the app is as old as the session. On Linux it may go by any name, such as Electron's. */
function hasAppQuit({ openedAt }: Presence, machine: Machine, platform: NodeJS.Platform): boolean {
  if (openedAt === null || (platform !== 'darwin' && platform !== 'win32')) return false
  return !machine
    .processes()
    .some(({ name, startedAt }) => /^claude\b/i.test(name) && (startedAt ?? 0) <= openedAt + CLOCK_SLACK_MS)
}
