// `status --watch`: redraws on a terminal, and elsewhere prints each change.
import type { Status, Update } from '../../../engine/api.ts'
import { warningLines } from '../../../model/errors.ts'
import { groupOf } from '../../../model/session.ts'
import { inertLine } from '../../../model/text.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'
import { stderrReporter } from '../../../ui/terminal/progress.ts'

type Table = ((status: Status) => string[]) | undefined

/** The table shows how long each state has lasted. */
const CLOCK_MS = 500
/** The other screen, without a cursor or line wrapping. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l'
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l'

/** Without `table`, each change is one line of JSON. */
export async function watchStatus(input: Input, table: Table): Promise<undefined> {
  const screen = table && process.stdout.isTTY ? openScreen(table) : undefined
  const engine = await input.engine({})
  const all = input.has('all')
  const show = screen?.show ?? printChanges(table)
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0))
  try {
    await new Promise((resolve, reject) => {
      const onUpdate = ({ warnings, isCurrent }: Update): void =>
        void engine
          .status({ all, cached: true })
          .then((status) => show({ ...status, warnings, isCurrent }))
          .catch(reject)
      engine.subscribe({ all }, onUpdate, stop.signal).then(resolve, reject)
    })
  } finally {
    stop.abort()
    // Before an error is shown, which would vanish with the other screen.
    screen?.close()
    await engine.close()
  }
}

function openScreen(table: NonNullable<Table>): { show(status: Status): void; close(): void } {
  const { stdout } = process
  let latest: Status | undefined
  let drawn = ''
  function draw(): void {
    if (!latest) return
    const lines = [...table(latest), ...warningLines(latest.warnings).map(inertLine)]
    const text = `\x1b[H${lines.slice(0, stdout.rows).join('\x1b[K\n')}\x1b[J`
    if (text !== drawn) stdout.write(drawn ? text : ENTER + text)
    drawn = text
  }
  const clock = setInterval(draw, CLOCK_MS).unref()
  function close(): void {
    clearInterval(clock)
    process.off('exit', close)
    if (drawn) stdout.write(LEAVE)
  }
  process.on('exit', close)
  return {
    close,
    show(status) {
      latest = status
      draw()
    },
  }
}

function printChanges(table: Table): (status: Status) => void {
  const { onWarnings } = stderrReporter()
  let printed = ''
  return (status) => {
    onWarnings(status.warnings)
    const states = status.sessions.map((each) => [
      each.client,
      each.id,
      each.title,
      groupOf(each),
      each.detail,
      each.asks,
      each.failure,
      // Not their evidence, which can count the minutes.
      each.concerns.map(({ brief }) => brief),
    ])
    const current = JSON.stringify([states, table ? [] : status.warnings])
    if (current === printed) return
    printed = current
    if (table) print([...table(status), ''])
    else printJson(status, 0)
  }
}
