// `status --watch`: a screen with keys on a terminal, and elsewhere a print of each change.
import type { Status, Update } from '../../../engine/api.ts'
import { groupOf, type OpenSession } from '../../../model/session.ts'
import { placeName } from '../../../model/state-words.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'
import { stderrReporter } from '../../../ui/terminal/progress.ts'
import { rememberList } from '../../../ui/terminal/session-list.ts'

type Table = ((status: Status) => string[]) | undefined

/** Without `table`, each change is one line of JSON. */
export async function watchStatus(input: Input, table: Table): Promise<undefined> {
  const { env, has } = input
  const engine = await input.engine({})
  const all = has('all')
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0))
  const isDrawn = table && process.stdout.isTTY && env.variables.TERM !== 'dumb'
  const screen = isDrawn ? (await import('../../watch/index.ts')).watchScreen(engine, env, has('why')) : undefined
  const printChange = printChanges(table)
  const stop = new AbortController()
  let numbered: string | undefined

  async function onUpdate(update: Update): Promise<void> {
    const { sessions, warnings, isCurrent } = update
    const numbers = String(sessions.map(({ number, client, id }) => [number, client, id].join(' ')).sort())
    if (table && numbers !== numbered) rememberList(env, sessions, true)
    numbered = numbers
    if (screen) screen.show(update)
    else printChange({ ...(await engine.status({ all, cached: true })), warnings, isCurrent })
  }

  try {
    await new Promise((resolve, reject) => {
      screen?.ended.then(resolve, reject)
      engine.subscribe({ all }, (update) => void onUpdate(update).catch(reject), stop.signal).then(resolve, reject)
    })
  } finally {
    stop.abort()
    // Before an error is shown, which would vanish with the other screen.
    screen?.close()
    await engine.close()
  }
}

/** Not the evidence of a state or of a concern, which can count the minutes. */
function gistOf(session: OpenSession): unknown[] {
  const { number, client, id, title, detail, asks, failure, concerns, snoozedUntil } = session
  const briefs = concerns.map(({ brief }) => brief)
  return [number, client, id, title, placeName(session), groupOf(session), detail, asks, failure, briefs, snoozedUntil]
}

function printChanges(table: Table): (status: Status) => void {
  const { onWarnings } = stderrReporter()
  let printed = ''
  return (status) => {
    const { sessions, warnings } = status
    onWarnings(warnings)
    // A whole table for each tool call would bury the changes of state.
    const doings = sessions.map(({ state, doing }) => (table && state === 'working' ? null : doing))
    const current = JSON.stringify([sessions.map(gistOf), doings, table ? [] : warnings])
    if (current === printed) return
    printed = current
    if (table) print([...table(status), ''])
    else printJson(status, 0)
  }
}
