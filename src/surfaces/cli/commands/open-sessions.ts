// `jump`, `dismiss` and `snooze`.

import type { ActionResult } from '../../../engine/api.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { needsUser, type OpenSession, type Session } from '../../../model/session.ts'
import { idWord } from '../../../model/shell.ts'
import { appAdvice } from '../../../model/state-words.ts'
import { inertLine } from '../../../model/text.ts'
import { openSessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function jump(input: Input): Promise<undefined> {
  const session =
    input.words.length > 0 ? await openSessionCalled(input, await everyOpen(input), input.words.join(' ')) : undefined
  if (session?.state === 'ended') {
    const id = idWord(session.id, input.env.platform)
    const advice = (!session.resume && appAdvice(session.app)) || `\`perch resume ${id}\` opens it again.`
    throw new Failure(inertLine(`this session is not open. ${advice}`))
  }
  report(await input.sessions.act('jump', { session }))
}

export async function dismiss(input: Input): Promise<undefined> {
  const { words, has, sessions } = input
  if (has('all') && words.length > 0) throw new UsageError('name a session or give --all, not both')
  if (has('ended') && words.length === 0) throw new UsageError('name the session that has ended')
  const chosen = words.length > 0 ? await eachNamed(input) : await allThat(input, ({ unseen }) => unseen)
  if (has('ended')) {
    for (const session of chosen) report(await sessions.act('close', { session }))
    return
  }
  if (words.length === 0 && !has('all') && chosen.length > 1) {
    throw new UsageError(`${chosen.length} sessions are done. Name one, or give --all.`)
  }
  report(await sessions.act('dismiss', { sessions: chosen }))
  if (chosen.some(({ state }) => state === 'waiting' || state === 'working')) {
    print(['Only a finished turn is dismissed. `perch snooze` puts off a wait, and --ended clears a false one.'])
  }
}

export async function snooze(input: Input): Promise<undefined> {
  const { words, has, value, sessions } = input
  if (has('all') && words.length > 0) throw new UsageError('name a session or give --all, not both')
  const [length, isOff] = [value('for'), has('off')]
  if (isOff && length !== undefined) throw new UsageError('--for cannot be used with --off')
  const minutes = isOff ? 0 : length === undefined ? undefined : minutesIn(length)
  const chosen =
    words.length > 0
      ? await eachNamed(input)
      : await allThat(input, isOff ? (each) => each.snoozedUntil !== null : needsUser)
  if (chosen.length === 0) print([`No session is ${isOff ? 'snoozed' : 'waiting or done'}.`])
  if (words.length === 0 && !has('all') && chosen.length > 1) {
    throw new UsageError(`${chosen.length} sessions ${isOff ? 'are snoozed' : 'need you'}. Name one, or give --all.`)
  }
  for (const each of chosen) report(await sessions.act('snooze', { session: each, minutes }))
}

async function everyOpen({ sessions }: Input): Promise<OpenSession[]> {
  return (await sessions.status({ all: true })).sessions
}

/** The words are one ref, unless each is a number. */
async function eachNamed(input: Input): Promise<Session[]> {
  const { words } = input
  const open = await everyOpen(input)
  const chosen: Session[] = []
  for (const ref of words.every((word) => /^\[?\d+\]?$/.test(word)) ? new Set(words) : [words.join(' ')]) {
    chosen.push(await openSessionCalled(input, open, ref))
  }
  return chosen
}

async function allThat({ sessions }: Input, test: (session: OpenSession) => boolean): Promise<Session[]> {
  return (await sessions.status()).sessions.filter(test)
}

function report({ ok, message }: ActionResult): undefined {
  if (!ok) throw new Failure(message)
  print([message])
}

const UNIT_MINUTES: Record<string, number> = { s: 1 / 60, m: 1, h: 60, d: 24 * 60 }

/** Such as `20`, `45m`, `1.5h` or `1h30m`. */
function minutesIn(text: string): number {
  const part = /(\d+(?:\.\d+)?) ?(?:(s)(?:ecs?|econds?)?|(m)(?:ins?|inutes?)?|(h)(?:rs?|ours?)?|(d)(?:ays?)?|$) ?/gy
  const parts = [...text.trim().toLowerCase().matchAll(part)]
  const minutes = parts.reduce(
    (sum, [, count, ...units]) => sum + Number(count) * (UNIT_MINUTES[units.find(Boolean) ?? 'm'] ?? 0),
    0,
  )
  if (minutes > 0 && parts.map(([whole]) => whole).join('').length === text.trim().length) return minutes
  throw new UsageError(`--for cannot be "${text}". Use a length such as 20m, 2h or 1d`)
}
