// The commands that look after perch's own record: `index`, `forget` and `backup`.

import { join } from 'node:path'
import type { IndexProgress } from '../../../engine/ingest/ingest.ts'
import { Failure, UsageError, warningOf } from '../../../model/errors.ts'
import type { Session } from '../../../model/session.ts'
import { idWord } from '../../../model/shell.ts'
import { GONE_MARK } from '../../../model/state-words.ts'
import { inertLine, plural } from '../../../model/text.ts'
import type { Environment } from '../../../system/environment.ts'
import { dataFolder, expandPath } from '../../../system/environment.ts'
import { isFolder } from '../../../system/files.ts'
import { ask, canAsk, eachSessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson, warn } from '../../../ui/terminal/output.ts'
import { stderrReporter } from '../../../ui/terminal/progress.ts'

/** How often a parent process hears of the progress. */
const PROGRESS_STEPS = 50

export async function index({ has, engine: openEngine }: Input): Promise<undefined> {
  const reporter = stderrReporter()
  let step = 0
  function onProgress(progress: IndexProgress): void {
    reporter.onProgress(progress)
    const reached = Math.floor((progress.bytes / progress.totalBytes) * PROGRESS_STEPS)
    // A process that watches starts this command for a large index. It may have ended since.
    if (reached > step) process.send?.(reached / PROGRESS_STEPS, () => {})
    step = reached
  }
  const engine = await openEngine({ ...reporter, onProgress })
  const result = await engine.act('index', { rebuild: has('rebuild') })
  await engine.close()
  const { sessions, files, bytes, problems } = result
  reporter.onWarnings(problems.map(warningOf))
  if (has('json')) return void printJson(result)
  const read = `Read ${plural(files, 'file')} (${(bytes / 1e6).toFixed(1)} MB) in ${process.uptime().toFixed(1)} s.`
  print([`${plural(sessions, 'session')}. ${files > 0 ? read : 'Nothing new.'}`])
}

export async function forget(input: Input): Promise<number | undefined> {
  const { env, words, has } = input
  if (words.some((word) => !word.trim())) throw new UsageError('a session cannot be named by an empty word')
  if (has('undo')) return undoForget(input)
  const chosen = await eachSessionCalled(input, words, { isStrict: true })
  const sessions = chosen.map(({ session }) => session)
  // Words, a branch or an open session's number may mean another session than they did a moment ago.
  const isExact = chosen.every(({ by }) => by === 'id' || by === 'list')
  if (!has('yes') || !isExact) await confirm(env, sessions, isExact)

  const { backups, isScrubbed } = await input.sessions.act('forget', { sessions })
  const forgotten = sessions.map(({ client, id }) => ({ client, id }))
  if (has('json')) printJson({ forgotten, backups })
  else {
    print([
      ...sessions.map((row) => `Forgot ${row.client} ${inertLine(row.id)}. ${wayBack(env, row)}`),
      ...(backups.length > 0 ? ['These copies of the index still have it. Delete them if it must be gone:'] : []),
      ...backups.map((path) => `  ${inertLine(path)}`),
    ])
  }
  if (isScrubbed) return undefined
  warn('another program is reading the index, so the last bytes will be overwritten by a later command')
  return 1
}

function wayBack(env: Environment, { id, source, sourceGone }: Session): string {
  if (!source || sourceGone) return 'Its transcript was gone already.'
  return `The client's own files are untouched, and \`perch forget --undo ${idWord(id, env.platform)}\` reads them again.`
}

async function confirm(env: Environment, sessions: Session[], isExact: boolean): Promise<void> {
  const lines = sessions.map(({ client, id, title, source, sourceGone }) => {
    const last = !source || sourceGone ? `  (${GONE_MARK}: this is the only copy)` : ''
    return `  ${client} ${inertLine(id)}  ${inertLine(title ?? '')}${last}\n`
  })
  process.stderr.write(lines.join(''))
  const these = plural(sessions.length, 'session')
  const ids = sessions.map(({ id }) => idWord(id, env.platform)).join(' ')
  const way = isExact ? 'add --yes.' : `use ids: perch forget ${ids} --yes`
  if (!canAsk()) throw new UsageError(`nothing was forgotten. To forget ${these} without being asked, ${way}`)
  if (!/^y(es)?$/i.test((await ask(`Forget ${these}? [y/N] `)) ?? '')) throw new Failure('nothing was forgotten')
}

async function undoForget({ words, has, sessions: api }: Input): Promise<undefined> {
  const sessions = await api.act('undoForget', { ids: words })
  if (has('json')) return void printJson({ undone: sessions })
  const lost = 'is no longer forgotten, but its files are gone. `perch backup --restore` brings it back from a backup.'
  print(sessions.map(({ client, id, found }) => `${client} ${inertLine(id)} ${found ? 'is back.' : lost}`))
}

export function backup(input: Input): Promise<undefined> {
  return input.has('restore') ? restore(input) : backUp(input)
}

async function restore({ env, words: [named], has, sessions: api }: Input): Promise<undefined> {
  if (!named) throw new UsageError('--restore needs the file of a backup. Usage: perch backup --restore FILE')
  const path = expandPath(env, named)
  const restored = await api.act('restoreBackup', { path })
  if (has('json')) return void printJson({ path, ...restored })
  const { sessions, added, extended, forgotten } = restored
  const news = `${added} ${added === 1 ? 'was' : 'were'} new here, and ${extended} had more than perch had`
  print([`Checked ${inertLine(path)}. Of its ${plural(sessions, 'session')}, ${news}.`])
  if (forgotten.length === 0) return
  warn(
    `left out, as forgotten: ${forgotten.join(', ')}. To have one back, \`perch forget --undo ID\` and restore again.`,
  )
}

async function backUp({ env, words: [named], has, sessions }: Input): Promise<undefined> {
  const path = named === undefined ? join(dataFolder(env), 'backups') : expandPath(env, named)
  const namesFolder = named === undefined || /[/\\]$/.test(named) || isFolder(path)
  const written = await sessions.act('backup', { path, isFolder: namesFolder })
  if (has('json')) printJson(written)
  else print([inertLine(written.path)])
}
