// `jump` and `dismiss`.

import { Failure, UsageError } from '../../../model/errors.ts'
import { nextInLine } from '../../../model/session.ts'
import { idWord } from '../../../model/shell.ts'
import { openSessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function jump(input: Input): Promise<undefined> {
  const {
    env,
    words: [ref],
    sessions,
  } = input
  const { sessions: open } = await sessions.status({ all: ref !== undefined })
  const session = ref === undefined ? nextInLine(open) : await openSessionCalled(input, open, ref)
  if (!session) return void print(['No session is waiting or done.'])
  if (session.state === 'ended') {
    throw new Failure(`this session is not open. \`perch resume ${idWord(session.id, env.platform)}\` opens it again.`)
  }
  const { ok, message } = await sessions.act('jump', { session })
  if (!ok) throw new Failure(message)
  print([message])
}

export async function dismiss(input: Input): Promise<undefined> {
  const {
    words: [ref],
    has,
    sessions,
  } = input
  if (has('all') && ref !== undefined) throw new UsageError('name a session or give --all, not both')
  const { sessions: open } = await sessions.status({ all: ref !== undefined })
  const chosen = ref === undefined ? open.filter(({ unseen }) => unseen) : [await openSessionCalled(input, open, ref)]
  if (!has('all') && chosen.length > 1) {
    throw new UsageError(`${chosen.length} sessions are done. Name one, or give --all.`)
  }
  print([(await sessions.act('dismiss', { sessions: chosen })).message])
}
