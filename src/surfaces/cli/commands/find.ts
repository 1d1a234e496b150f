import { queryOfArguments } from '../../../model/search/arguments.ts'
import { guessNotice } from '../../../model/search/notice.ts'
import { currentFolder } from '../../../system/environment.ts'
import { parseSearch } from '../../../ui/search-options.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { rememberList, sessionList } from '../../../ui/terminal/session-list.ts'

const FILTERS = ['client', 'project', 'file', 'branch', 'since', 'until']

export async function run(input: Input): Promise<number | undefined> {
  const { env, words, has, value, values, sessions } = input
  const options = Object.fromEntries([...FILTERS, 'output', 'sort', 'limit'].map((name) => [name, value(name)]))
  const typed = { ...options, query: queryOfArguments(words), without: values('without'), all: String(has('all')) }
  const request = { ...parseSearch(typed, env, Date.now()), cwd: currentFolder(), recaps: true }
  if (has('output')) return (await import('./find-output.ts')).findOutput(input, request)
  const result = await sessions.search(request)
  const { found, whyNone } = result
  rememberList(env, found)
  const notice = guessNotice(result)
  if (notice) warn(notice)
  if (whyNone) warn(whyNone)
  if (has('json')) return void printJson(found)
  print(sessionList(found, paletteFor(), columns(), { filter: request.filter }))
  if (found.length > 0 || whyNone) return
  const isNarrowed = words.length > 0 || has('without') || FILTERS.some(has)
  warn(isNarrowed ? 'no session matches' : 'no sessions yet. `perch doctor` says where perch looked.')
  if (words.length > 0) warn("`perch find --output 'TEXT'` looks through all that tools printed")
  return
}
