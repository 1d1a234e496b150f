import { autostartOf, setAutostart } from '../../../daemon/autostart.ts'
import { UsageError } from '../../../model/errors.ts'
import { inertLine } from '../../../model/text.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'

export async function run({ env, words: [action = ''], has }: Input): Promise<undefined> {
  if (!['on', 'off', 'status'].includes(action)) {
    throw new UsageError(`autostart takes on, off or status, not "${action}"`)
  }
  if (action !== 'status') {
    await setAutostart(env, action === 'on')
  }
  const autostart = autostartOf(env)
  if (has('json')) printJson(autostart)
  else
    print([
      autostart.enabled ? `perch starts at login: ${inertLine(autostart.file)}` : 'perch does not start at login.',
    ])
}
