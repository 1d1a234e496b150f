// OpenCode keeps no lock or pid file, and its terminal listens on no port. Its folder and its arguments remain.
// Version 2 runs its turns in a background service, which goes on with them when no terminal shows them.
import type { Activity } from '../../model/activity.ts'
import { type Json, number, object, string } from '../../model/json.ts'
import { comparable } from '../../model/paths.ts'
import type { ClientStatus } from '../../model/state.ts'
import { quoted, readDatabase } from '../../system/client-database.ts'
import type { Environment } from '../../system/environment.ts'
import { lister, readObject, statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import type { Presence, Source } from '../client.ts'
import { type Candidate, environmentOf, matchSessions, type Terminal, terminalOf } from '../shared/match-terminals.ts'
import { DATABASE_VARIABLE, databases, ROOT_VARIABLE, rootIn, sessionFiles } from './sources.ts'
import { SESSION_TABLES } from './tables.ts'

/** Commands that show no session. */
const NO_TERMINAL = new Set(
  `acp agent api auth completion db debug export github import mcp models pair plugin providers reload serve service
  session stats uninstall update upgrade web pm --version -v --help -h`.split(/\s+/),
)
/** With this set, its program installs packages or runs a language server, and may outlive the terminal. */
const AS_BUN = 'BUN_BE_BUN'
/** An allowed command has no metadata either, until OpenCode has parsed it. */
const APPROVAL_AFTER_MS = 1000

export function openSessions(running: ProcessInfo[], root: string, machine: Machine, env: Environment): Presence[] {
  const list = lister()
  const paths = new Set<string>()
  const services: ProcessInfo[] = []
  const terminals = running.flatMap((process): Terminal | [] => {
    const args = machine.commandLine(process.pid).slice(1)
    const theirs = environmentOf(process.pid, [ROOT_VARIABLE, DATABASE_VARIABLE, AS_BUN], machine, env)
    const isHelper = theirs.variables[AS_BUN] || running.some(({ pid }) => pid === process.parent)
    const terminal = terminalOf(process, machine)
    const isService = args[0] === 'serve' && args.includes('--service')
    const isShown = terminal && !isHelper && !NO_TERMINAL.has(args[0] ?? '')
    const mayBeElsewhere = comparable(rootIn(theirs)) !== comparable(root)
    if (!(isShown || isService) || (mayBeElsewhere && theirs !== env)) return []
    for (const { path } of databases(root, list, theirs.variables[DATABASE_VARIABLE])) paths.add(path)
    if (isService) services.push(process)
    if (!isShown) return []
    return { ...terminal, mayBeElsewhere, named: /(?:^| )(?:-s|--session)[ =]([\w-]+)/.exec(args.join(' '))?.[1] }
  })
  const sources = [...paths].filter(statOf).map((path) => ({ path, format: 'database' }))
  const since = Math.min(...terminals.map(({ startedAt }) => startedAt))
  const named = terminals.flatMap((terminal) => terminal.named ?? [])
  const candidates = (): Candidate[] =>
    paths.size > 0
      ? sources.flatMap((source) => inDatabase(source, `time_updated >= ${since} or id in (${named.map(quoted)})`))
      : inFiles(sessionFiles(root, list), since, named)
  const shown = terminals.length > 0 ? matchSessions(terminals, candidates(), status) : []
  const unseen = services.slice(0, 1).flatMap((service) => sources.flatMap((source) => inService(service, source)))
  return [...shown, ...unseen.filter(({ id }) => !shown.some((each) => each.id === id))]
}

/** The sessions that have a turn under way. Version 1 has no such times, and so none. */
function inService({ pid, startedAt }: ProcessInfo, source: Source): Presence[] {
  const says = `OpenCode's service, pid ${pid}, is alive and began a turn of this session`
  return inDatabase(source, `time_busy >= ${startedAt ?? 0} and time_busy > ifnull(time_idle, 0)`).map(
    ({ id, cwd }) => ({
      ...{ id, cwd, pid: null, attached: false, attach: ['opencode', '--session', id], openedAt: startedAt ?? null },
      ...{ sources: [source], evidence: [{ source: 'process', says }], status },
    }),
  )
}

/** A session that is in both tables is given once, as it was last. */
function inDatabase(source: Source, condition: string): Candidate[] {
  const found = new Map<string, Candidate>()
  const columns = ['id', 'directory', 'time_created', 'time_updated']
  const add = (row: Json): void => {
    const [id, createdAt, updatedAt] = [String(row.id), number(row.time_created) ?? 0, number(row.time_updated) ?? 0]
    if (updatedAt < (found.get(id)?.updatedAt ?? 0)) return
    found.set(id, { id, cwd: String(row.directory), createdAt, updatedAt, sources: [source] })
  }
  for (const table of SESSION_TABLES) {
    try {
      readDatabase(source.path, (database) =>
        database.each(columns, `${table} where parent_id is null and (${condition})`, add),
      )
    } catch {
      // It is of the other version, or is making its tables. The index reports a database that stays unreadable.
    }
  }
  return [...found.values()]
}

function inFiles(sources: Source[], since: number, named: string[]): Candidate[] {
  const recent = sources
    .filter(({ path }) => (statOf(path)?.mtimeMs ?? 0) >= since || named.some((id) => path.endsWith(`${id}.json`)))
    .map((source) => ({ source, info: readObject(source.path) ?? {} }))
  return recent.flatMap(({ source, info }) => {
    const [id, cwd, { created, updated }] = [string(info.id), string(info.directory), object(info.time)]
    if (!id || !cwd || info.parentID) return []
    const subagents = recent.flatMap((each) => (each.info.parentID === id ? each.source : []))
    return {
      id,
      cwd,
      createdAt: number(created) ?? 0,
      updatedAt: number(updated) ?? 0,
      sources: [source, ...subagents],
    }
  })
}

function status({ openTools, since }: Activity, now: number): ClientStatus | null {
  if (openTools.length === 0) return null
  const asking = openTools.find(({ asks, at }) => asks && (asks !== 'permission' || now - at > APPROVAL_AFTER_MS))
  if (!asking?.asks) {
    const says = 'OpenCode leaves no sign of waiting for approval, unless it is of a command in version 1'
    return { state: 'working', since, evidence: { source: 'transcript', says, unsure: true } }
  }
  const unsure = asking.asks === 'permission'
  const says = unsure ? 'a command has not started, as when it waits for approval' : 'a question has no answer yet'
  return { state: 'waiting', reason: asking.asks, since: asking.at, evidence: { source: 'transcript', says, unsure } }
}
