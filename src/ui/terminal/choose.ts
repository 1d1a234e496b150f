// The one session that a command's ref means. Where there is a doubt, the user chooses and the command does nothing.

import { createInterface } from 'node:readline'
import { Failure } from '../../model/errors.ts'
import { isAmong, isSameSession, type OpenSession, type Session } from '../../model/session.ts'
import { inert } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import { columns, warn } from './output.ts'
import { paletteFor } from './palette.ts'
import { type Asking, type Candidates, type Choosing, sessionsCalled } from './refs.ts'
import { rememberList, sessionList } from './session-list.ts'

export async function sessionCalled(input: Asking, ref: string, choosing?: Choosing): Promise<Session> {
  return theOne(input.env, ref, await sessionsCalled(input, ref, choosing))
}

/** For a command about open sessions. The history is read only when none of `open` fits. */
export async function openSessionCalled(input: Asking, open: OpenSession[], ref: string): Promise<Session> {
  const current = ({ found, by }: Candidates): Candidates => ({
    found: found.map((session) => open.find((each) => isSameSession(each, session)) ?? session),
    by,
  })
  const choosing = { among: open, isForOpen: true }
  const quick = current(await sessionsCalled(input, ref, { ...choosing, cached: true }))
  const isSettled = quick.by !== 'guess' && quick.found.some((each) => isAmong(open, each))
  const session = theOne(input.env, ref, isSettled ? quick : current(await sessionsCalled(input, ref, choosing)))
  if (quick.by === 'list' && open.some((each) => ref === `${each.number}` && !isSameSession(each, session))) {
    warn(`[${ref}] is a row of this terminal's last list, and not the session of that number in \`perch status\``)
  }
  return session
}

/** For a command that takes several. They are one phrase, unless the first is a number or an id or each is a checkout. */
export async function eachSessionCalled(
  input: Asking,
  words: string[],
  choosing: Choosing,
): Promise<{ session: Session; ref: string; by: Candidates['by'] }[]> {
  const [first = '', ...rest] = words
  const each = [{ ref: first, ...(await sessionsCalled(input, first, choosing)) }]
  const next = async (ref: string) => ({ ref, ...(await sessionsCalled(input, ref, { ...choosing, cached: true })) })
  const isExact = ({ by, found }: Candidates): boolean => by !== 'words' && by !== 'guess' && found.length > 0
  if (each.every((one) => isExact(one) && one.by !== 'checkout')) {
    for (const ref of rest) each.push(await next(ref))
  } else if (rest.length > 0) {
    const phrase = await next(words.join(' '))
    for (const ref of phrase.by === 'checkout' ? [] : rest) {
      if (each.every(isExact)) each.push(await next(ref))
    }
    if (each.length < words.length || !each.every(isExact)) each.splice(0, each.length, phrase)
  }
  const chosen = each.map(({ ref, by, found }) => ({ ref, by, session: theOne(input.env, ref, { found, by }) }))
  return chosen.filter(
    ({ session }, index) => !chosen.slice(0, index).some((one) => isSameSession(one.session, session)),
  )
}

function theOne(env: Environment, ref: string, { found, by }: Candidates): Session {
  const [first] = found
  if (!first) throw new Failure(`no session matches "${ref}". \`perch find\` lists and searches them.`)
  if (by === 'guess') askToChoose(env, `no session matches "${ref}" exactly`, found)
  if (found.length > 1) askToChoose(env, `more than one session matches "${ref}"`, found)
  return first
}

/** Lists them by number, and ends the command. */
function askToChoose(env: Environment, why: string, candidates: Session[]): never {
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
