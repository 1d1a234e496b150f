// How people name a session: by its number in this terminal's last list, by its id, or by the start of its id.

import { createInterface } from 'node:readline'
import { Failure } from '../../model/errors.ts'
import type { OpenSession, Session } from '../../model/session.ts'
import { isSameSession } from '../../model/session.ts'
import { inert, plural } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import type { Input } from './command.ts'
import { columns } from './output.ts'
import { paletteFor } from './palette.ts'
import { lastList, rememberList, sessionList } from './session-list.ts'

type Asking = Pick<Input, 'env' | 'sessions'>

export const CANDIDATES_SHOWN = 10

/** The sessions that `ref` may mean: none, the one, or the first few of many. */
export async function sessionsCalled({ env, sessions }: Asking, ref: string, cached = false): Promise<Session[]> {
  const withId = async (id: string): Promise<Session[]> =>
    (await sessions.search({ id, cached, all: true, limit: CANDIDATES_SHOWN })).found
  if (!/^[1-9]\d*$/.test(ref)) return withId(ref)
  const listed = lastList(env).sessions
  const entry = listed.get(Number(ref))
  const found = entry ? (await withId(entry.id)).filter(({ client }) => client === entry.client) : []
  if (found.length > 0) return found
  // A longer number is more likely the start of an id.
  if (ref.length > 3) return withId(ref)
  const had =
    listed.size > 0 ? `the last list had ${plural(listed.size, 'session')}` : 'nothing is listed. Run `perch find`'
  throw new Failure(`there is no [${ref}] in this terminal: ${had}`)
}

export async function sessionCalled(input: Asking, ref: string, cached = false): Promise<Session> {
  return theOne(input.env, ref, await sessionsCalled(input, ref, cached))
}

/** As `sessionCalled`, but the history is read only when none of `open` fits. */
export async function openSessionCalled(input: Asking, open: OpenSession[], ref: string): Promise<Session> {
  const entry = lastList(input.env).sessions.get(Number(ref))
  const [first, ...others] = open.filter((session) =>
    /^\d*$/.test(ref) ? isSameSession(session, entry) : session.id.startsWith(ref),
  )
  return first && others.length === 0 ? first : sessionCalled(input, ref)
}

export function theOne(env: Environment, ref: string, candidates: Session[]): Session {
  const [first] = candidates
  if (!first) throw new Failure(`no session matches "${ref}". \`perch find\` lists and searches them.`)
  if (candidates.length > 1) askToChoose(env, `more than one session matches "${ref}"`, candidates)
  return first
}

/** Lists them by number, and ends the command. */
export function askToChoose(env: Environment, why: string, candidates: Session[]): never {
  rememberList(env, candidates)
  // Not on stdout, which `$(perch resume --print …)` would run.
  process.stderr.write(`${sessionList(candidates, paletteFor(process.stderr), columns()).join('\n')}\n`)
  throw new Failure(`${why}. Choose one by its number.`)
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY)
}

/** Undefined after Ctrl-C or Ctrl-D. */
export function ask(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  return new Promise((resolve) => {
    lines.on('close', () => resolve(undefined))
    lines.question(inert(question), (answer) => {
      resolve(answer.trim())
      lines.close()
    })
  })
}
