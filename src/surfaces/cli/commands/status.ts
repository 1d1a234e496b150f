import type { Status } from '../../../engine/api.ts'
import { UsageError, warningLines } from '../../../model/errors.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { columns, paletteFor, print, printJson } from '../../../ui/terminal/output.ts'
import { rememberList } from '../../../ui/terminal/session-list.ts'
import { statusTable } from '../views/status-table.ts'

export async function run(input: Input): Promise<undefined> {
  const { env, has, value, sessions } = input
  const format = value('format')
  const rival = format !== undefined && ['json', 'why', 'watch'].find(has)
  if (rival) throw new UsageError(`--format cannot be used with --${rival}`)
  const bar = format === undefined ? undefined : (await import('../views/status-bars.ts')).barFormat(format)
  const table = (status: Status): string[] =>
    statusTable(status, Date.now(), { palette: paletteFor(), width: columns(), why: has('why') })
  const all = has('all')
  if (has('watch')) return (await import('./status-watch.ts')).watchStatus(input, has('json') ? undefined : table)

  const status = await sessions.status({ all })
  if (has('json')) printJson(status)
  else if (bar) print(bar(status.sessions, env, Date.now(), warningLines(status.warnings)))
  else {
    rememberList(env, status.sessions, true)
    print(table(status))
  }
}
