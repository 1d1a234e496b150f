// What an adapter must know. Walking, offsets, retries and storage belong to the driver in ../engine/ingest.
import type { Activity } from '../model/activity.ts'
import type { App } from '../model/app.ts'
import type { Ending, FragmentRef, SessionEvent } from '../model/events.ts'
import type { ParsedHook } from '../model/hooks.ts'
import type { Json } from '../model/json.ts'
import type { ClientStatus, Evidence } from '../model/state.ts'
import type { Environment } from '../system/environment.ts'
import type { Lister } from '../system/files.ts'
import type { Machine } from '../system/machine.ts'
import type { ClientOptions } from './options.ts'
import type { Wiring } from './wiring.ts'

export interface Client {
  /** As in flags, JSON and the store. It is also the name of the adapter's folder. */
  name: string
  label: string
  /** Its folder when nothing overrides it. */
  defaultRoot(env: Environment): string
  /** The variable that moves that folder, if one does. */
  rootVariable?: string
  /** Its folder's name, where the variable names the folder above it. */
  rootName?: string
  /** Every file under `root` that says something about sessions. */
  sources(root: string, list: Lister, env: Environment): Source[]
  /** By the names that `sources` gives. The names are stored. */
  formats: Record<string, Format>
  /** Raised whenever its parsers would make something else of the same file. Its files are then read again. */
  readerVersion: number
  /** Where `perch doctor` looks for conversations that `sources` missed. By default, all of `root`. */
  survey?(root: string, env: Environment): Survey
  /** The sessions that some process has loaded now. Must cost next to nothing when there are none. */
  presence(root: string, machine: Machine, env: Environment): Promise<Presence[]>
  /** Its files need not show that a session is open: `presence` goes by its processes. */
  isSeenByProcess?: boolean
  /** Folders, beside those of its sources, where a change may mean that a session opened, closed or moved on. */
  extraWatchDirs?(root: string): string[]
  /** Where it keeps the tool output that was too long for this transcript. The folder need not exist. */
  outputFolder?(transcript: string, id: string): string | undefined
  /** How its hooks are installed, if it takes any. */
  wiring?(): Promise<{ wiring: Wiring }>
  /** The program and arguments that reopen a session, run in its folder. The id never begins with a dash. */
  resume(session: { id: string; source: string }, env: Environment): string[] | null
  /** Its flags for how a session runs. Those that are given back go after what `resume` gives. */
  options?: ClientOptions
  /** The program and arguments that start a fresh session. Null for a client with no command line. */
  start: string[] | null
  /** For a client whose leftover files show whether a session was quit or crashed. `perch restore` uses it. */
  endings?(): Promise<{ endings: Endings }>
  hooks?: Hooks
  support: Support
}

export interface Survey {
  folders: string[]
  /**
   * Files and folders that hold no conversation of their own, such as plugins, caches and exports. It is tested
   * against the path below its folder, with forward slashes.
   */
  unrelated?: RegExp
}

/** What the driver needs of whatever it reads. */
export type Adapter = Pick<Client, 'name' | 'sources' | 'formats' | 'readerVersion' | 'extraWatchDirs'>

/** A tool that writes about clients' sessions. Its fragments have the role `notes`, and name their client. */
export interface NoteTaker extends Adapter {
  root(env: Environment): string
  /** Where it runs sessions of its own, which are hidden. */
  workFolder(root: string): string
}

/** What perch can tell of the client, beside its history. The table in docs/clients.md is made from this. */
export interface Support {
  withoutHooks: readonly Capability[]
  /** Null for a client that takes no hooks. */
  withHooks: readonly Capability[] | null
  /** The versions that were run for real. */
  ran: readonly string[]
}

/** That a session is open, that a turn runs, that it waits for the user, and how the last turn ended. */
export const EVERY_CAPABILITY = ['open', 'working', 'waiting', 'outcome'] as const
export type Capability = (typeof EVERY_CAPABILITY)[number]

/** What the client's hooks, or a plugin of ours, put in the spool. docs/spool.md says how it is used. */
export interface Hooks {
  /** Imports the code that parses payloads. Called only when the spool holds one of this client's. */
  parser(): Promise<HookParser>
  /**
   * For a session that is open by its hooks and that `presence` did not list: the files to read, and any
   * `status` of its own. Null when `presence` would have listed it if it were open.
   */
  follow?(session: HookedSession, root: string, machine: Machine): Partial<Presence> | null
  /** One process can have several sessions open. Otherwise its latest is the only one. */
  sharesProcess?: boolean
  /** `presence` only guesses which process shows which session, so it gives way wherever hooks name the session. */
  overrulesPresence?: boolean
}

/** Null for a payload that is another client's, or of no session. Throws for one that makes no sense. */
export type HookParser = (payload: Json, context: HookContext) => ParsedHook | null

/** How the last run of each of these sessions ended, by id. None of them is open. */
export type Endings = (
  root: string,
  sessions: { id: string; source: string | null }[],
  machine: Machine,
  env: Environment,
) => Map<string, Ending>

export interface HookContext {
  /** The `event` that the hook's command was made with. */
  event: string | undefined
  root: string
  /** When the hook ran. */
  at: number
  /** Where the session, or a subagent of it, stood by its earlier hooks. */
  activityOf(session: string, agent?: string): Activity
}

export interface HookedSession {
  id: string
  cwd: string | null
  /** A living process, where one is known. */
  pid: number | null
  transcript: string | undefined
}

export interface Source {
  path: string
  /** A key of the client's `formats`. */
  format: string
}

export type Emit = (fragment: FragmentRef, event: SessionEvent) => void

/** Emits to a fragment that is already chosen. */
export type Say = (event: SessionEvent) => void

/**
 * One kind of file. Every command checks files for changes, so this holds only what that takes. The code that parses
 * them is imported by `parser`, which is called once a file has something new.
 */
export type Format = LineFormat | SnapshotFormat

/** An append-only file of one JSON record a line, perhaps compressed with zstd. */
export interface LineFormat {
  kind: 'lines'
  /** It holds many sessions, so it is read after their transcripts. */
  shared?: boolean
  parser(): Promise<LineParser>
}

/** A file that changes in place, such as a database. Each fragment that is emitted replaces what was stored of it. */
export interface SnapshotFormat {
  kind: 'snapshot'
  shared?: boolean
  /** It tells only facts about a session, but also has its tool output when started `withOutput`. */
  hasOutput?: boolean
  /** Suffixes of files beside it whose changes count as its own. */
  companions?: string[]
  /** Differs whenever other files that the parser opens may have changed. Called on every scan, so it must be quick. */
  signatureOfOthers?(path: string, modifiedAt: number): string
  parser(): Promise<SnapshotParser>
}

export interface LineParser<State = unknown> {
  /** Some of its events have no time. Those of the last record that is read then get the file's time. */
  untimed?: boolean
  /**
   * The state is stored as JSON between reads: its keys are data, and a user's text goes in through `storable`.
   * A client whose file was deleted under it writes it anew with no header. For that case, `session` is the one that
   * the file held before, and `earlier` is the last state, whose open calls may get their results in the new file.
   */
  start(path: string, session?: string, earlier?: State): State
  read(record: Json, state: State, emit: Emit): void
  /**
   * A shortcut for long lines, which are mostly tool output: gives the record without its bulk, or null
   * when the record means nothing, or undefined to have the line parsed whole.
   */
  skim?(line: Buffer, state: State): Json | null | undefined
}

export interface SnapshotParser<State = unknown> {
  /** `withOutput` asks for every `toolEnded.output`, which a parser may otherwise leave out. That state is not stored. */
  start(path: string, withOutput?: boolean): State
  /**
   * Gives `'more'` when it stopped early because `isFull`, and is then called again.
   * A file of many sessions passes all their ids to `holds` whenever one may have been deleted.
   */
  read(path: string, state: State, emit: Emit, holds?: (ids: Set<string>) => void, isFull?: () => boolean): unknown
}

export interface Presence {
  id: string
  cwd: string | null
  /** The process that shows it: the one in the user's terminal, or the one that an editor or an app runs. */
  pid: number | null
  /** What shows it now, where the client tells. Otherwise its process and its records decide. */
  app?: App | undefined
  /** An editor or an app runs `pid` behind its own window, so any terminal that `pid` has is not the session's. */
  embedded?: boolean | undefined
  /** False when the session lives on in a background service with no terminal showing it. */
  attached: boolean
  /** The program and arguments that show such a session in a terminal, and start no second copy. */
  attach?: string[] | undefined
  /** When the process took the session up. Records older than this belong to an earlier run. */
  openedAt: number | null
  /** The files to bring up to date for this session alone, subagents included. */
  sources: Source[]
  /** Why it counts as open. */
  evidence: Evidence[]
  /** Set only by `outOfSight`: when its process last showed that it had the session. */
  aliveAt?: number
  /** For such a one: its process, as the client recorded it. */
  holder?: { pid: number; startTicks?: string | undefined }
  /**
   * Its state as the client itself shows it, given the activity in its records and, if it has any, in its hooks.
   * Null leaves the state to those two. A status that is not marked unsure outranks both.
   */
  status(activity: Activity, now: number, hooks?: Activity): ClientStatus | null
}

/** A session whose process may run where perch cannot see it: in a container, outside one, or on another machine. */
export function outOfSight(
  known: Pick<Presence, 'id' | 'cwd' | 'openedAt' | 'sources'> & { aliveAt: number } & Partial<Presence>,
): Presence {
  const says = 'it may run in another container or on another machine, where perch cannot tell whether it lives'
  const evidence: Evidence[] = [{ source: 'process', says, unsure: true }]
  return { attached: true, status: () => null, ...known, pid: null, evidence }
}
