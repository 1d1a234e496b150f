// `perch repos`. It needs no daemon: one that runs follows the list by itself.
import { Failure, UsageError } from '../../../model/errors.ts'
import { fromHome, lastName } from '../../../model/paths.ts'
import { inertLine } from '../../../model/text.ts'
import { expandPath } from '../../../system/environment.ts'
import { realFolder } from '../../../system/places.ts'
import { padded, widthOf } from '../../../ui/terminal/columns.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { MISSING_WORDS, missingOf } from '../paths.ts'
import { keptRepositories, removalMessage, removeRepository } from './kept.ts'
import { rootsFor } from './roots.ts'

export async function run({ env, words: [action, typed], has, engine }: Input): Promise<undefined> {
  if (action !== undefined && action !== 'remove') {
    throw new UsageError(`repos takes "remove DIR" or nothing, not "${action}". \`perch start DIR\` adds one`)
  }
  if (action && !typed) throw new UsageError('name the repository to remove, by its folder or its name')
  const { store } = (await engine()).perch
  if (typed) {
    const kept = keptRepositories(store)
    const path = realFolder(expandPath(env, typed))
    // A name comes before a subfolder that is called the same, which would lead to the current repository.
    const named = kept.includes(path) ? [path] : kept.filter((each) => lastName(each) === typed)
    if (named.length > 1) throw new Failure(`several are called ${typed}. Name one by its folder: ${named.join(', ')}`)
    const root = named[0] ?? rootsFor(store, path, env.home).find((each) => kept.includes(each))
    if (!root) throw new Failure(`${typed} is not among the board's repositories. \`perch repos\` lists them.`)
    removeRepository(store, root)
    if (!has('json')) return void print([inertLine(removalMessage(lastName(root)))])
  }
  const listed = keptRepositories(store).map((path) => ({ path, project: lastName(path), missing: missingOf(path) }))
  if (has('json')) return void printJson(listed)
  if (listed.length === 0) return void warn('no repository has been named. `perch start DIR` adds one.')
  const { bold, dim } = paletteFor()
  const width = Math.max(...listed.map(({ project }) => widthOf(inertLine(project))))
  print(
    listed.map(({ path, project, missing }) => {
      const note = missing ? dim(`  (${MISSING_WORDS[missing]})`) : ''
      return `${bold(padded(inertLine(project), width))}  ${inertLine(fromHome(path, env.home))}${note}`
    }),
  )
}
