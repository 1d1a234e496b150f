import { resolve } from 'node:path'
import { UsageError } from '../../model/errors.ts'
import { statOf } from '../../system/files.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson } from '../../ui/terminal/output.ts'
import { rememberList } from '../../ui/terminal/session-list.ts'
import { askingIn, blameCommit, blameFile, type LineBlame } from './blame.ts'
import { commitView, fileView, sessionsIn } from './view.ts'

export async function run({ env, words: [word], has, value, engine: openEngine }: Input): Promise<undefined> {
  const revision = value('commit')
  if ((word === undefined) === (revision === undefined)) throw new UsageError('name either a file or a --commit')
  const here = resolve(env.cwd ?? '')
  const [path, first, last] = word === undefined ? [here] : placeNamed(here, word)
  const asking = await askingIn(await openEngine(), has('all'))
  // Said whether or not a hidden session wrote any of the lines, so that it gives nothing away.
  const mayHide = !asking.all && asking.perch.config.hide.length > 0

  if (revision !== undefined) {
    const commit = await blameCommit(asking, here, revision)
    if (has('json')) return void printJson(commit.sessions.map(({ session, lines, how }) => ({ session, lines, how })))
    rememberList(env, sessionsIn(commit.sessions))
    return void print(commitView(commit, mayHide, paletteFor(), columns()))
  }
  const lines = await blameFile(asking, path, first, last)
  if (has('json'))
    return void printJson(lines.map(({ line, session, how, prompt }): LineBlame => ({ line, session, how, prompt })))
  rememberList(env, sessionsIn(lines))
  print(fileView(lines, mayHide, paletteFor(), columns()))
}

/** A column after the line, as editors and compilers give it, is ignored. A file may also be called `a:1`. */
function placeNamed(folder: string, word: string): [path: string, first?: number, last?: number] {
  const [, file, line, last = line] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/s.exec(word) ?? []
  if (!file || statOf(resolve(folder, word))) return [resolve(folder, word)]
  if (Number(line) === 0) throw new UsageError('lines are counted from 1')
  if (Number(last) < Number(line)) throw new UsageError(`the range ${line}-${last} ends before it begins`)
  return [resolve(folder, file), Number(line), Number(last)]
}
