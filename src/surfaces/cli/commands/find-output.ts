// `find --output`, which takes seconds: it shows how far it is, prints each session as it comes, and can be stopped.
import type { Found, SearchProgress, SearchRequest } from '../../../engine/api.ts'
import { isAmong } from '../../../model/session.ts'
import { plural } from '../../../model/text.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson, warn } from '../../../ui/terminal/output.ts'
import { progressBar, showProgress } from '../../../ui/terminal/progress.ts'
import { rememberList, sessionList } from '../../../ui/terminal/session-list.ts'

const INTERRUPTED = 130

export async function findOutput({ env, has, sessions }: Input, request: SearchRequest): Promise<number | undefined> {
  const isStreamed = !has('json') && request.sort !== 'client'
  const printed: Found[] = []
  function printMore(found: Found[]): void {
    showProgress('')
    print(sessionList(found, paletteFor(), columns(), { before: printed.length, filter: request.filter }))
    for (const session of found) printed.push(session)
    rememberList(env, printed)
  }

  const stop = new AbortController()
  const interrupt = (): void => stop.abort()
  let hasBegun = false
  function onProgress({ searched, sessions: total, found }: SearchProgress): void {
    // Until now it may have been indexing, which Ctrl-C should end at once, as a second Ctrl-C does here.
    if (!hasBegun) process.once('SIGINT', interrupt)
    hasBegun = true
    if (isStreamed && found.length > 0) printMore(found)
    showProgress(`Searching ${progressBar(searched / total)}  ${searched} of ${total} sessions`)
  }
  const { found, unsearched, whyNone } = await sessions
    .search(request, { onProgress, signal: stop.signal })
    .finally(() => {
      process.off('SIGINT', interrupt)
      showProgress('')
    })

  if (has('json')) {
    rememberList(env, found)
    printJson(found)
  } else printMore(found.filter((session) => !isAmong(printed, session)))
  if (stop.signal.aborted) warn('stopped before all the output was searched')
  else if (whyNone) warn(whyNone)
  else if (found.length === 0 && !has('json')) warn('no tool output has that text')
  if (unsearched) {
    const why = 'a transcript is gone or unreadable, so only the errors that perch kept were looked at'
    warn(`${plural(unsearched, 'session')} could not be searched in full: ${why}`)
  }
  return stop.signal.aborted ? INTERRUPTED : undefined
}
