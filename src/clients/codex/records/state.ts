import type { FragmentRef, Outcome } from '../../../model/events.ts'
import type { FailureReport } from '../../../model/failure.ts'
import type { Json } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Say } from '../../client.ts'
import type { PatchedFile } from '../../shared/changes.ts'
import type { Sender } from './typed.ts'

/** What the parser keeps of a rollout between records. It is stored between runs, so its keys must not change. */
export interface ParserState {
  /** The file's own thread. */
  thread: string
  /** Its fragment. Null for a thread that belongs to no session. */
  part: FragmentRef | null
  hasHeader?: boolean
  isPaginated?: boolean
  replay?: Replay | undefined
  /** This version records where turns begin and end. */
  marksTurns?: boolean
  /** The last turn, once it is over. */
  ended?: { turn: string | undefined; outcome: Outcome } | undefined
  /** The error that this turn has met. */
  failure?: FailureReport | undefined
  /** When the usage limit that is used up is reset. */
  resetsAt?: number | undefined
  /** The heading of a plan that this turn has proposed. */
  plan?: string | undefined
  /** A command or a patch has failed since the last tool result. */
  toolFailed?: boolean
  /** Which effects this version records as they end. Many have recorded patches but no commands. */
  records?: 'patches' | 'all' | undefined
  /** For the others: what each open call will have done if it succeeds, by its id. */
  intents?: { id: string; commands: string[]; files: Omit<PatchedFile, 'change'>[] }[] | undefined
  /** The commands of which more records may come. */
  commands?: OpenCommand[] | undefined
  /** Where the turn runs. */
  cwd?: string | undefined
  /** The options that were last emitted, joined. */
  settings?: string
  /** The session has a prompt or a title. */
  hasBegun?: boolean
  /** Who the turn's first message is from, until it has come. */
  sender?: Sender | undefined
  /** The turn before proposed a plan, or is in another file. */
  hadPlan?: boolean
  /** During a review: the `keyOf` its message, once that has come. */
  review?: { message?: string } | undefined
  /** A review's findings were this turn's reply. */
  gaveFindings?: boolean | undefined
  /** The `keyOf` the goal's words, and whether no message has come since it was set. */
  goal?: string
  goalIsNew?: boolean | undefined
  /** The calls that wait for answers, each with the ids of its questions for secrets. */
  asked?: { id: string; secret: string[] }[] | undefined
  /** The `keyOf` each option that was offered last. */
  options?: string[] | undefined
}

export interface OpenCommand {
  id: string
  /** The `keyOf` its text, for an event that does not bear its call's id. */
  key: string
  /** Its call is a script that does nothing else. */
  inScript?: true | undefined
  needsOutput?: true | undefined
  /** The record that has told its end. */
  endedBy?: 'result' | 'event'
  /** While it runs on: Codex's number for it, the last call that polls it, and the end of its output so far. */
  session?: number | undefined
  poll?: string
  printed?: string | undefined
}

/** Progress through the copy of its parent's records with which an older fork begins. */
export interface Replay {
  forkedAt: number
  lastAt: number
  /** The current turn's id has shown it to be the parent's. */
  proven: boolean
}

export type Handler = (payload: Json, state: ParserState, say: Say, turn: string | undefined, at?: number) => void

/** A short stand-in for a text, to recognise it later without storing it whole. */
export function keyOf(text: string): string {
  const trimmed = text.trim()
  return `${trimmed.length} ${storable(trimmed, LIMITS.detailChars)}`
}
