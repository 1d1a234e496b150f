// The events common to all clients. Adapters turn their client's records into these, and nothing else sees a record.
import type { App } from './app.ts'
import type { FailureReport } from './failure.ts'
import type { Json } from './json.ts'
import type { Options } from './options.ts'
import type { CommandResult } from './work/work.ts'

export type Outcome = 'completed' | 'interrupted' | 'failed'
export type WaitReason = 'permission' | 'question' | 'plan'

export interface Todo {
  id?: string
  content: string
  status: 'pending' | 'in_progress' | 'completed'
}

/** Where and how a session runs. The first `cwd` is kept, since a session is resumed from where it began. */
export interface Context {
  cwd?: string
  /** For a source that has only the SHA-256 of `cwd`. Another session's folder may turn out to fit. */
  cwdHash?: string
  branch?: string
  /** The main checkout, when the client itself says that `cwd` is a worktree of it. */
  repository?: string
  /** A script ran it, with nobody to answer. An editor's or a desktop app's session is not headless. */
  headless?: boolean
  /** What ran it, where the record tells. The latest counts. */
  app?: App
  /** For a source that holds many sessions: this one was deleted from it. */
  deleted?: boolean
  /** For a source that knows how a session began but not the conversation. */
  firstPrompt?: string
  /** Another agent or a schedule began it, so it is a session even with no prompt. */
  unprompted?: boolean
  /** The id of the session that took over with a copy of this one, and is listed in its place. */
  continuedIn?: string
}

/** A turn's summary by a note taker, a separate tool that writes notes on sessions. */
export type Summarised = Record<'request' | 'outcome' | 'next', string | undefined>

/** The lines of an edit. `clients/shared/changes.ts` makes one from each form that clients record. */
export type Change =
  /** Hunks, with no file header: each line begins with `@@`, `+`, `-` or a space. */
  | { diff: string }
  /** The whole file, where there was none or the earlier one is not known. */
  | { content: string }

type Written = { path: string; id?: string | undefined; change?: Change | undefined }

type Payload =
  | ({ type: 'context' } & Context)
  /** A title that the user chose is never replaced by a generated one. */
  | { type: 'renamed'; title: string; byUser?: boolean }
  /** How it runs from here on. The options that are not named stay as they were. */
  | { type: 'options'; options: Options }
  /** Another name under which other sources may speak of this session. */
  | { type: 'alias'; alias: string }
  /** What the person typed. It starts a turn, unless it was typed `inDialog`: an answer, or words with a refusal. */
  | { type: 'prompt'; text: string; inDialog?: boolean }
  /** `mayEndTurn`: the record does not say whether more is coming. */
  | { type: 'reply'; text: string; mayEndTurn?: boolean; subkind?: ReplySubkind }
  /** A turn that no prompt announces. */
  | { type: 'turnStarted' }
  /** `asks` marks a tool whose whole job is to wait for the user. */
  | { type: 'toolStarted'; id: string; name: string; detail: string; asks?: WaitReason }
  /** `output` is for `find --output`, which parses whole records. It is never stored, and `skim` may leave it out. */
  | { type: 'toolEnded'; id: string; failed?: boolean; output?: string | undefined }
  /**
   * `id` is the same at every read, and promises a `commandEnded`: until then the command is unfinished. With no `id`,
   * its result is unknown. `cwd` is where it starts, if the record says. `byUser`: the person typed it, so what it
   * writes is not the session's.
   */
  | {
      type: 'commandRun'
      command: string
      id?: string | undefined
      cwd?: string | undefined
      byUser?: boolean
      /** The fold sets it to what `needsOutput` says, so that a parser need not have the command parsed again. */
      needsOutput?: boolean
    }
  /**
   * `output` is what it printed, without the client's wrapping. It may be left out if the result is `ok` and
   * `needsOutput` says no. A second event for one command, as when a background job ends, replaces the first.
   * No `result`: it is over, and the record does not say how.
   */
  | {
      type: 'commandEnded'
      id: string
      result: CommandResult | undefined
      exitCode?: number | undefined
      output?: string | undefined
      /** Set where `output` goes on from the earlier events': how many of their last characters it begins with. */
      repeats?: number | undefined
    }
  /** For a client whose results lack the lines. They count once a `fileWritten` has the same `id` and no `change`. */
  | { type: 'editProposed'; id: string; path: string; change: Change }
  /**
   * An absolute path, or one relative to the session's folder. `id` is the call's, and the same at every read.
   * `byShell`: the client saw the file change during the command `id`. `isNew`: it says that it created the file.
   */
  | ({ type: 'fileWritten'; movedFrom?: string | undefined; byShell?: boolean; isNew?: true | undefined } & Written)
  | ({ type: 'fileDeleted'; byShell?: boolean } & Written)
  /** Only where the client itself records one. Those that a command's output shows are found without it. */
  | { type: 'committed'; id: string; sha: string; subject?: string | undefined }
  | { type: 'pullRequestOpened'; id: string; url: string }
  | { type: 'todos'; todos: Todo[] }
  | { type: 'todoChanged'; id: string; content?: string; status?: Todo['status'] | 'deleted' }
  /**
   * The user is asked something. It holds until the turn moves on, and can outlast the turn's end.
   * With `tool`, the id of the call in question, the results of other calls do not end it.
   */
  | { type: 'waiting'; reason: WaitReason; detail: string; tool?: string | undefined }
  /** The user has answered, and the call in question may run on. */
  | { type: 'answered' }
  | { type: 'turnEnded'; outcome: Outcome; failure?: FailureReport | undefined }
  /** Text that is neither typed as a prompt nor the agent's reply. With no `subkind`, it is shown as nobody's. */
  | { type: 'note'; text: string; subkind?: NoteSubkind }
  /** What the agent put to the user through a tool. It is kept as a reply, but says nothing of the turn. */
  | { type: 'asked'; text: string; subkind: ReplySubkind }
  | ({ type: 'summarised' } & Summarised)
  | FileEvent

type ReplySubkind = 'question' | 'plan'

/**
 * - `choice`: an option that the user picked.
 * - `approvedPlan`: a plan, or its name, that the user had the agent carry out.
 * - `memory`: what the user added to the agent's instructions.
 * - `refusal`: the reason for refusing a call, where an editor may have given it and not the user.
 * - `sent`: words for the agent from another agent, a schedule, a hook or the client.
 */
export type NoteSubkind = 'choice' | 'approvedPlan' | 'memory' | 'refusal' | 'sent'

/** Tells more of a message than its kind does. `typed` is a command that the user ran. */
export type Subkind = ReplySubkind | NoteSubkind | 'typed'

/** About the file, for `perch doctor`. The fragment that it is emitted to does not matter. */
export type FileEvent =
  /** The client's version. It holds for the records that follow. */
  | { type: 'writtenBy'; version: string }
  /**
   * A record that the reader has no rule for. `name` is its type, such as `system/away_summary`, and never a user's
   * text. `isConversation` is set if it seems to hold messages, which are then missing.
   */
  | { type: 'unknown'; name: string; record: Json; isConversation?: boolean }
  /** The file is understood, and is no session on purpose. `reason` is fixed text, such as `a warm-up`. */
  | { type: 'skipped'; reason: string }

export const isFileEvent = (event: SessionEvent): event is FileEvent =>
  event.type === 'writtenBy' || event.type === 'unknown' || event.type === 'skipped'

export type SessionEvent = Payload & {
  /** Absent on records that carry no time. */
  at?: number | undefined
  /** The time is not the record's own, but its file's. */
  estimated?: boolean
  /** The id of the session that a fork copied this record from, where the record says. The work is that session's. */
  copiedFrom?: string | undefined
}

/**
 * What a source is to a session:
 * - `transcript`: the conversation. Several copies are merged.
 * - `subagent`: work done for it, which adds text and files but no prompts.
 * - `history`: typed prompts, which count only where no transcript has them.
 * - `catalog`: facts about it, such as its title.
 * - `hooks`: what its hooks reported, which counts where the records are missing or behind.
 * - `notes`: what another tool wrote about it.
 */
export type Role = 'transcript' | 'subagent' | 'history' | 'catalog' | 'hooks' | 'notes'

/** Names the fragment of a session that an event belongs to. */
export interface FragmentRef {
  session: string
  role: Role
  /** Tells one subagent from another. */
  agent?: string
  /** For a source that is not the client's own. */
  client?: string
}

/** For a `FileEvent` where no session is known. */
export const NO_FRAGMENT: FragmentRef = { session: '', role: 'catalog' }

export function todoStatus(value: unknown): Todo['status'] {
  return value === 'in_progress' || value === 'completed' ? value : 'pending'
}

/**
 * How a session's last run ended, by what its client left behind:
 * - `quit`: the user left it.
 * - `killed`: its process had no time to tidy up.
 * - `hungUp`: its terminal went away.
 * - `closed`: it exited in good order, as it does both on Ctrl-C and when its terminal goes.
 * - `embedded`: an editor, an app or a script ran it, so no terminal had it, however it ended.
 *
 * `at` is the time of the end for `quit` and `closed`, and otherwise some time during the run.
 */
export interface Ending {
  how: 'quit' | 'killed' | 'hungUp' | 'closed' | 'embedded'
  at: number
  /** For `killed`: the client leaves the same behind when its tab is closed. */
  orHungUp?: boolean
  /** That run is known to have been in a terminal, wherever the session began. */
  inTerminal?: boolean
}
