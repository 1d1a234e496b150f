import { askDaemon } from '../../../daemon/ask.ts'
import { dismiss } from '../../../engine/actions/dismiss.ts'
import { poll } from '../../../engine/live/poll.ts'
import { openPerch } from '../../../engine/perch.ts'
import { UsageError } from '../../../model/errors.ts'
import { sessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function run({ env, words: [ref], has }: Input): Promise<undefined> {
  if (has('all') && ref !== undefined) throw new UsageError('name a session or give --all, not both')
  const perch = openPerch(env)
  const { open, all } = await poll(perch)
  const done = open.filter(({ session }) => session.unseen)
  if (ref === undefined && !has('all') && done.length > 1) {
    throw new UsageError(`${done.length} sessions are done. Name one, or give --all.`)
  }
  const chosen = ref === undefined ? done : [(await sessionCalled(perch, all, ref)).live ?? []].flat()
  const { message } = dismiss(perch, chosen)
  await askDaemon(env, 'refresh', {})
  print([message])
}
