// What the parser keeps of a transcript between rows. It is stored between runs, so its keys must not change.
import type { FragmentRef } from '../../../model/events.ts'

/** What a call does once it succeeds. */
export interface Effect {
  writes?: string
  deletes?: string
  /** It is a command. `forOutput`: its output says something even if it succeeds. */
  runs?: 'forResult' | 'forOutput'
  /** It asks how a job in the background is doing. */
  polls?: true
  addsTask?: string
  /** It asks the user, who may pick one of these or type something else. */
  offers?: string[]
}

/** Prompts that were typed during a turn. */
export interface Queue {
  waiting: string[]
  /** Already emitted, though a row may yet turn out to have them. */
  told: string[]
  /** The next row is for an item that was in the queue. */
  dequeued?: boolean
}

export interface ParserState {
  /** Its fragment. Null until a row names the session, where the file's path does not. */
  part: FragmentRef | null
  agent?: string
  /** Why it is an agent that the client runs for its own ends. */
  ignored?: string | undefined
  /** That reason has been emitted. */
  skipped?: boolean
  version?: string
  /** The version titles a session by a `summary` of its last row. */
  summarises?: boolean
  /** This is the file of a `/btw` question, and the question has not been reached yet. */
  precedesAside?: boolean
  /** The last row's, and the one that it stands for, which differs where it was only inherited. */
  entrypoint?: string | undefined
  runner?: string | undefined
  cwd?: string
  branch?: string
  repository?: string
  title?: string
  customTitle?: string
  /** These were last emitted as options. `pickedModel` has not replied yet, and `askedModel` is not confirmed yet. */
  model?: string | undefined
  pickedModel?: string | undefined
  askedModel?: string | undefined
  effort?: string | undefined
  mode?: string | undefined
  /** By `/add-dir`, since the transcript last listed them all. */
  addedFolders?: string[] | undefined
  /** How the session began: with a prompt or a task that names it, or with neither, and then with a reply. */
  opening?: 'named' | 'wordless' | 'replied'
  /** What the next `user` row is: the prompt of a schedule, or the output of a command that may start a turn. */
  expects?: 'schedule' | 'output' | undefined
  /** The effects of calls that have no result yet, by id. */
  effects: [id: string, effect: Effect][]
  /** The commands that run on in the background: the client's name for the job, and the call's id. */
  jobs?: [job: string, id: string][] | undefined
  /** A line that the user ran with `!`, until the row with its output. */
  shellLine?: { id: string; command: string; cwd: string | undefined } | undefined
  /** A result has come with no `toolUseResult`, so an edit's may have no patch. */
  lacksDetails?: boolean
  /** The session that the last reply was copied from, and so the results of its calls. */
  copiedFrom?: string | undefined
  /** From here on, a row's `session_id` does not mark a copy. */
  isPastCopies?: boolean
  /** Set in files of the versions that may record a queued prompt only as an operation on the queue. */
  queue?: Queue | undefined
}
