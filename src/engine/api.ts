// The session API: the one way into the record. Only its implementations know how fresh the store is, what the config
// says and hides, and what could not be read. Everything in and out is plain data, so that it can cross a stream.
import type { Problem, Warning } from '../model/errors.ts'
import type { Json } from '../model/json.ts'
import type { MatchedIn, Recap } from '../model/recap.ts'
import type { Letters } from '../model/search/letters.ts'
import type { Range } from '../model/search/snippet.ts'
import type { Conversation, Counts, OpenSession, Progress, Session, Step, Write } from '../model/session.ts'
import type { Edit, Work } from '../model/work/work.ts'

export interface SessionApi {
  /** The sessions that are open now. Only their own files are read, however large the history. */
  status(request?: ReadOptions): Promise<Status>
  search(request: SearchRequest, options?: SearchOptions): Promise<SearchResult>
  show(request: ShowRequest): Promise<ShowResult>
  /**
   * Calls `listener` soon, and again after each change. Resolves when `signal` aborts. Rejects when no more updates
   * can come: with `Outdated` after an upgrade.
   */
  subscribe(request: Pick<ReadOptions, 'all'>, listener: (update: Update) => void, signal: AbortSignal): Promise<void>
  act<Name extends keyof Actions>(name: Name, input: Actions[Name]['input']): Promise<Actions[Name]['output']>
}

/** A `Session` will do as its own name. `host` is null, or left out, for this machine. */
export interface SessionName {
  host?: string | null
  client: string
  id: string
}

export interface ReadOptions {
  /** Also the sessions that the config hides. */
  all?: boolean
  /** Answers from what is already known, without reading the clients' files first. */
  cached?: boolean
}

/** What every answer says of itself. */
export interface Answer {
  warnings: Warning[]
  /** False when it may lack something that is on disk, as during a large index. */
  isCurrent: boolean
}

/** Features add keys of their own: see `Extension`. */
export interface Status extends Answer {
  /** Most urgent first. */
  sessions: OpenSession[]
  /** By client. */
  counts: Record<string, Counts>
}

export interface SearchRequest extends ReadOptions {
  /** Words and quoted phrases, a commit's hash or a pull request. With none, the latest sessions are listed. */
  query?: string
  /** Where some sessions have every word as typed, only those are found. For a caller that acts on the answer. */
  everyWord?: boolean
  /**
   * Text to look for in all the tool output on disk, which takes seconds. The query and the filter then only narrow
   * the sessions, and the latest comes first.
   */
  output?: string | undefined
  /** The caller's folder. Unless the search is `cached`, git is asked there about a hash that no session recorded. */
  cwd?: string | undefined
  /** In place of a query: an id, or the start of one. A whole id also finds a hidden session. */
  id?: string
  filter?: Filter
  /** `score` by default. `write` orders by the last write to `filter.file`, and adds `writes` to each session. */
  sort?: 'score' | 'time' | 'client' | 'write'
  limit: number
  titlesOnly?: boolean
  /** Also finds the sessions whose title, project or branch has the query's letters in order, and adds `letters`. */
  byLetters?: boolean
  /** Adds each session's `recap`, which costs a read of its last text. */
  recaps?: boolean
  /** Adds `totals`. */
  totals?: boolean
  /** Adds `choices`. */
  choices?: boolean
}

/** For a search of `output`. Any other is over too soon to use them. */
export interface SearchOptions {
  onProgress?: ((progress: SearchProgress) => void) | undefined
  /** Ends the search, which then gives what it has found, and is not current. */
  signal?: AbortSignal | undefined
}

export interface SearchProgress {
  searched: number
  sessions: number
  /** Since the last call, and latest first. */
  found: Found[]
}

export interface Filter {
  client?: string | undefined
  /** A folder that holds it, or what it is called: either is enough. */
  project?: { path?: string; name?: string } | undefined
  /** Its own `projectPath`, which leaves out the projects below that folder. */
  projectPath?: string | undefined
  /** Its branch or its checkout's folder by name, or that folder by its real path: either is enough. */
  checkout?: { name: string; path?: string | undefined } | undefined
  /** An absolute path, in any checkout of its repository, or the end of one. A folder stands for everything in it. */
  file?: string | undefined
  /** A branch that it recorded, or that it is open on now. */
  branch?: string | undefined
  /** Those that are open on `branch` now. For a `cached` search by an engine that does not watch the open sessions. */
  openOnBranch?: SessionName[] | undefined
  /** It was active at some time from `since`, and before `until`. */
  since?: number | undefined
  until?: number | undefined
  /** It has none of these. One of several words is a phrase. */
  without?: string[] | undefined
  only?: SessionName[] | undefined
  except?: SessionName[] | undefined
}

export interface Found extends Session {
  /** One line of the text that matched. Null when there is no query. */
  snippet: string | null
  /** Where in the snippet the matches are, in UTF-16 units. */
  highlights: Range[]
  matchedIn: MatchedIn | null
  /** The `at` of the message that the snippet is from. Null where it is from no message. */
  matchedAt: number | null
  /** The query's words that it lacks. Filler words are not counted. */
  missing: string[]
  /** Only if it was found `byLetters`. */
  letters?: Letters
  recap?: Recap
  /** Its last write to each file that `filter.file` names, oldest first. */
  writes?: Write[]
}

export interface SearchResult extends Answer {
  found: Found[]
  /** The words that matched, as `highlightsIn` takes them. */
  needles: string[]
  /** No session that passes the filter has the query as typed: see `guessNotice`. */
  isGuess: boolean
  /** When nothing is found: that no session has the filter's branch or project, with the names that are near it. */
  whyNone?: string
  /** How many sessions match, past the limit too, and the clients that have any session at all. */
  totals?: { sessions: number; clients: string[] }
  choices?: Choices
  /** The same search may find more if it is not `cached`. */
  mayFindMore?: boolean
  /** With `output`: how many of the sessions up to the limit have a transcript that is gone or unreadable. */
  unsearched?: number
}

/** Those of the sessions that pass the filter, whatever the query. The latest comes first. */
export interface Choices {
  projects: { project: string; path: string }[]
  branches: string[]
}

/** A session that is named is shown even if the config hides it. */
export interface ShowRequest extends Pick<ReadOptions, 'cached'> {
  session: SessionName
  /** What to read besides its record. `diffs` adds their lines to the conversation's edits. It and `edits` can be megabytes. */
  include?: ('conversation' | 'diffs' | 'progress' | 'work' | 'edits')[]
  /** A message's `step`, to read that one in full. For a command, its transcript is read. */
  step?: string
}

export interface ShowResult extends Answer {
  /** Null when there is no such session. */
  session: Session | null
  /** Whether `status` or `search` has it: not if it is hidden, went on under another id, or ended with nothing asked. */
  isListed: boolean
  conversation?: Conversation
  progress?: Progress
  work?: Work
  /** Oldest first, with their lines. */
  edits?: Edit[]
  /** Null when the session has no such step. */
  step?: Step | null
}

export interface Update extends Answer {
  /** Those that are open, most urgent first. */
  sessions: OpenSession[]
  /** Those whose record or state has changed since the last update, open or not. */
  changed: SessionName[]
  /** Any session may have changed, come or gone: read again whatever was kept. So it is in the first update. */
  reset: boolean
  /** From 0 to 1 while a large index runs. */
  indexing: number | null
}

/** What an action came to, in a sentence for the user. */
export interface ActionResult {
  ok: boolean
  message: string
}

type Action<Input, Output> = { input: Input; output: Output }

export interface Actions {
  /** Brings an open session's terminal to the front, and clears "done". With none, goes round those that need the user. */
  jump: Action<{ session?: SessionName | undefined }, ActionResult>
  /** Clears "done". A session that waits goes on waiting. */
  dismiss: Action<{ sessions: SessionName[] }, ActionResult>
  /** Quiets a session that waits, failed or is done, until its state changes at the latest. 0 minutes wakes it. */
  snooze: Action<{ session: SessionName; minutes?: number | undefined }, ActionResult>
  /** Counts a session as ended, until it does something new. Its process is left alone. */
  close: Action<{ session: SessionName }, ActionResult>
  /** Records a payload as `POST /hook` takes it. Once it resolves, every other call shows the session. */
  hook: Action<{ payload: Json }, ActionResult>
  /** Says that another process has changed the store. With `openOnly`, it changed nothing but open sessions. */
  refresh: Action<{ openOnly?: boolean }, null>
  /** Also waits for the files that are read again after an upgrade. */
  index: Action<{ rebuild?: boolean }, { sessions: number; files: number; bytes: number; problems: Problem[] }>
  /** `backups` still have one of the sessions. Unless `isScrubbed`, a later command overwrites the last bytes. */
  forget: Action<{ sessions: SessionName[] }, { backups: string[]; isScrubbed: boolean }>
  /** `ids` may be the starts of ids. A session is `found` again only if its files exist. */
  undoForget: Action<{ ids: string[] }, (SessionName & { found: boolean })[]>
  /** With `isFolder`, the copy gets a name of its own in `path`. */
  backup: Action<{ path: string; isFolder: boolean }, { path: string; bytes: number }>
  /** Of the backup's `sessions`, how many were new here and how many had more. `forgotten` ones stay out. */
  restoreBackup: Action<{ path: string }, { sessions: number; added: number; extended: number; forgotten: string[] }>
}
