import { currentFolder } from '../../../system/environment.ts'
import { parseSearch } from '../../../ui/search-options.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { rememberList, sessionList } from '../../../ui/terminal/session-list.ts'

const FILTERS = ['client', 'project', 'file', 'since']

export async function run(input: Input): Promise<number | undefined> {
  const { env, words, has, value, sessions } = input
  const options = [...FILTERS, 'output', 'sort', 'limit'].map((name) => [name, value(name)])
  const typed = { ...Object.fromEntries(options), query: words.join(' '), all: String(has('all')) }
  const request = { ...parseSearch(typed, env, Date.now()), cwd: currentFolder(), recaps: true }
  if (has('output')) return (await import('./find-output.ts')).findOutput(input, request)
  const { found } = await sessions.search(request)
  rememberList(env, found)
  if (has('json')) return void printJson(found)
  print(sessionList(found, paletteFor(), columns()))
  if (found.length > 0) return
  const isNarrowed = words.length > 0 || FILTERS.some(has)
  warn(isNarrowed ? 'no session matches' : 'no sessions yet. `perch doctor` says where perch looked.')
  if (words.length > 0) warn("`perch find --output 'TEXT'` looks through all that tools printed")
  return
}
