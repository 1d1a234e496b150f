import { askDaemon } from '../../../daemon/ask.ts'
import { forget, undoForget } from '../../../engine/actions/forget.ts'
import { openPerch, type Perch } from '../../../engine/perch.ts'
import { sessionsCalled, theOne } from '../../../engine/search/by-id.ts'
import { type SessionRow, sessionNamed } from '../../../engine/store/sessions.ts'
import { ask, canAsk } from '../../../features/resume/commands/destination.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { idWord } from '../../../model/shell.ts'
import { inertLine, plural } from '../../../model/text.ts'
import { listingCandidates } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson, warn } from '../../../ui/terminal/output.ts'
import { indexWithProgress, refresh } from '../../../ui/terminal/progress.ts'

export async function run(input: Input): Promise<number | undefined> {
  const { env, words, has } = input
  if (words.some((word) => !word.trim())) throw new UsageError('a session cannot be named by an empty word')
  const perch = openPerch(env)
  if (has('undo')) return undo(perch, input)
  await refresh(perch)
  const named = words.map((ref) => listingCandidates(perch, () => theOne(ref, sessionsCalled(perch, ref))))
  const sessions = [...new Map(named.map((row) => [row.key, row])).values()]
  if (!has('yes')) await confirm(sessions)

  const { backups, isScrubbed } = await forget(perch, sessions)
  await askDaemon(env, 'refresh', {})
  const forgotten = sessions.map(({ client, id }) => ({ client, id }))
  if (has('json')) printJson({ forgotten, backups })
  else {
    print([
      ...sessions.map((row) => `Forgot ${row.client} ${inertLine(row.id)}. ${wayBack(perch, row)}`),
      ...(backups.length > 0 ? ['These copies of the index still have it. Delete them if it must be gone:'] : []),
      ...backups.map((path) => `  ${inertLine(path)}`),
    ])
  }
  if (isScrubbed) return undefined
  warn('another program is reading the index, so the last bytes will be overwritten by a later command')
  return 1
}

function wayBack({ env }: Perch, { id, source, sourceGone }: SessionRow): string {
  if (!source || sourceGone) return 'Its transcript was gone already.'
  return `The client's own files are untouched, and \`perch forget --undo ${idWord(id, env.platform)}\` reads them again.`
}

async function confirm(sessions: SessionRow[]): Promise<void> {
  const lines = sessions.map(({ client, id, title, source, sourceGone }) => {
    const last = !source || sourceGone ? '  (its transcript is gone: this is the only copy)' : ''
    return `  ${client} ${inertLine(id)}  ${inertLine(title ?? '')}${last}\n`
  })
  process.stderr.write(lines.join(''))
  const these = plural(sessions.length, 'session')
  if (!canAsk()) throw new UsageError(`nothing was forgotten. To forget ${these} without being asked, add --yes.`)
  if (!/^y(es)?$/i.test((await ask(`Forget ${these}? [y/N] `)) ?? '')) throw new Failure('nothing was forgotten')
}

async function undo(perch: Perch, { words, has }: Input): Promise<undefined> {
  const chosen = undoForget(perch, words)
  await indexWithProgress(perch)
  await askDaemon(perch.env, 'refresh', {})
  const sessions = chosen.map(({ client, id }) => ({
    client,
    id,
    found: sessionNamed(perch.store, client, id)?.listed === 1,
  }))
  if (has('json')) return void printJson({ undone: sessions })
  const lost = 'is no longer forgotten, but its files are gone. `perch backup --restore` brings it back from a backup.'
  print(sessions.map(({ client, id, found }) => `${client} ${inertLine(id)} ${found ? 'is back.' : lost}`))
}
