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
  const [path, only] = word === undefined ? [here] : placeNamed(here, word)
  const asking = await askingIn(await openEngine(), has('all'))

  if (revision !== undefined) {
    const commit = await blameCommit(asking, here, revision)
    if (has('json')) return void printJson(commit.sessions.map(({ session, lines }) => ({ session, lines })))
    rememberList(env, sessionsIn(commit.sessions))
    return void print(commitView(commit, paletteFor(), columns()))
  }
  const lines = await blameFile(asking, path, only)
  if (has('json'))
    return void printJson(lines.map(({ line, session, how, prompt }): LineBlame => ({ line, session, how, prompt })))
  rememberList(env, sessionsIn(lines))
  print(fileView(lines, paletteFor(), columns()))
}

/** A column after the line, as editors and compilers give it, is ignored. A file may also be called `a:1`. */
function placeNamed(folder: string, word: string): [path: string, line?: number] {
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/s.exec(word) ?? []
  if (!file || statOf(resolve(folder, word))) return [resolve(folder, word)]
  if (Number(line) === 0) throw new UsageError('lines are counted from 1')
  return [resolve(folder, file), Number(line)]
}
