import type { Todo } from '../../model/events.ts'
import type { Json } from '../../model/json.ts'
import type { Source } from '../client.ts'

export interface MadeUpSession {
  id: string
  cwd: string
  branch: string
  startedAt: number
  /** Set for the records of one of its subagents. */
  agent?: string
}

/** Paths are absolute. */
export type Call = { edit: string } | { read: string } | { run: string } | { todos: Todo[] }

export type Moment =
  { type: 'prompt' | 'reply'; text: string } | { type: 'called' | 'returned'; id: string; call: Call }

/** Writes what a client would have written. */
export interface Writer {
  client: string
  source(root: string, session: MadeUpSession): Source
  header(session: MadeUpSession): Json[]
  records(session: MadeUpSession, moment: Moment): Json[]
}
