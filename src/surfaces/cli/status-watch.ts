// `status --watch`: redraws on a terminal, and elsewhere prints each change.
import { setTimeout as sleep } from 'node:timers/promises'
import { poll, type Status, statusOf } from '../../engine/live/poll.ts'
import { whyOutdated } from '../../engine/outdated.ts'
import { openPerch, type Perch } from '../../engine/perch.ts'
import { groupOf } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import { print, printJson } from '../../ui/terminal/output.ts'

type Table = ((status: Status) => string[]) | undefined

const EVERY_MS = 500
/** The other screen, without a cursor or line wrapping. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l'
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l'

/** Without `table`, each change is one line of JSON. */
export async function watchStatus(env: Environment, withHidden: boolean, table: Table): Promise<never> {
  const perch = openPerch(env)
  const { stdout } = process
  const redraws = table && stdout.isTTY
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0))
  if (!redraws) return follow(perch, withHidden, table)
  const leave = (): void => void stdout.write(LEAVE)
  stdout.write(ENTER)
  process.on('exit', leave)
  // Before the error is shown, which would vanish with the other screen.
  return follow(perch, withHidden, table).finally(() => {
    process.off('exit', leave)
    leave()
  })
}

async function follow(perch: Perch, withHidden: boolean, table: Table): Promise<never> {
  const { stdout } = process
  const redraws = table && stdout.isTTY
  for (let shown = ''; ; await sleep(EVERY_MS)) {
    const outdated = whyOutdated(perch)
    if (outdated) throw outdated
    const { open, all } = await poll(perch)
    const status = statusOf(perch, withHidden ? all : open)
    const current = redraws
      ? `\x1b[H${table(status).slice(0, stdout.rows).join('\x1b[K\n')}\x1b[J`
      : JSON.stringify(
          status.sessions.map((session) => [session.id, session.title, groupOf(session), session.detail, session.asks]),
        )
    if (current === shown) continue
    shown = current
    if (redraws) stdout.write(current)
    else if (table) print([...table(status), ''])
    else printJson(status, 0)
  }
}
