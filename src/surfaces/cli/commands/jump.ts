import { askDaemon } from '../../../daemon/ask.ts'
import { jumpTo, nextInLine } from '../../../engine/actions/jump.ts'
import type { Live } from '../../../engine/live/live-session.ts'
import { poll } from '../../../engine/live/poll.ts'
import { openPerch, type Perch } from '../../../engine/perch.ts'
import { Failure } from '../../../model/errors.ts'
import { idWord } from '../../../model/shell.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function run({ env, words: [ref] }: Input): Promise<undefined> {
  const perch = openPerch(env)
  const { open, all } = await poll(perch)
  const live = ref === undefined ? nextInLine(open) : await named(perch, all, ref)
  if (!live) return void print(['No session is waiting or done.'])
  const { ok, message } = await jumpTo(perch, live)
  if (live.session.unseen) await askDaemon(env, 'refresh', {})
  if (!ok) throw new Failure(message)
  print([message])
}

async function named(perch: Perch, open: Live[], ref: string): Promise<Live> {
  const { id, live } = await (await import('../../../ui/terminal/choose.ts')).sessionCalled(perch, open, ref)
  if (live) return live
  throw new Failure(`this session is not open. \`perch resume ${idWord(id, perch.env.platform)}\` opens it again.`)
}
