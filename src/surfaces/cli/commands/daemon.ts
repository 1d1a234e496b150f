// The commands that start, stop and ask about the daemon.

import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { askDaemon } from '../../../daemon/ask.ts'
import { autostartOf, setAutostart } from '../../../daemon/autostart.ts'
import { logFile, startInBackground } from '../../../daemon/background.ts'
import { maskTokens } from '../../../daemon/logs.ts'
import { stopDaemon } from '../../../daemon/stop.ts'
import { UsageError } from '../../../model/errors.ts'
import { inert, inertLine } from '../../../model/text.ts'
import { readText, statOf } from '../../../system/files.ts'
import { checkoutOf } from '../../../system/git.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson, warn } from '../../../ui/terminal/output.ts'
import { announce, announceEarlier, folderOf, portOf } from './serving.ts'

/** The daemon may first start the desktop. */
const JOIN_MS = 5000
const FOLLOW_MS = 500

export async function start(input: Input): Promise<undefined> {
  const { env, words, has } = input
  const here = folderOf(input, words[0] ?? '.')
  // It is often started from anywhere, or at login, with no repository in mind.
  const isMeant = words[0] !== undefined || checkoutOf(here, env.home) || statOf(join(here, 'PLAN.md'))
  const dir = isMeant ? here : undefined
  const desktop = !has('no-desktop')
  if (has('foreground')) return (await import('./foreground.ts')).runInForeground(input, dir, desktop)

  const args = ['--port', `${portOf(input)}`, ...['no-auth', 'no-desktop'].filter(has).map((name) => `--${name}`)]
  const earlier = await askDaemon(env, 'join', { dir, desktop }, JOIN_MS)
  const running = earlier ?? (await startInBackground(env, ['start', '--foreground', ...args], dir))
  if (desktop) for (const advice of running.advice ?? []) warn(advice)
  if (earlier) announceEarlier(input, earlier)
  else announce(input, running)
}

export async function board(input: Input): Promise<undefined> {
  const [typed = '.'] = input.words
  return (await import('./foreground.ts')).runInForeground({ ...input, words: [typed] }, folderOf(input, typed), false)
}

export async function stop({ env }: Input): Promise<undefined> {
  print([(await stopDaemon(env)) ? 'Stopped.' : 'perch was not running.'])
}

export async function autostart({ env, words: [action = ''], has }: Input): Promise<undefined> {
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

export async function logs({ env, has }: Input): Promise<undefined> {
  const lines = (): string[] =>
    inert(maskTokens(readText(logFile(env)) ?? ''))
      .split('\n')
      .slice(0, -1)
  let shown = lines()
  print(shown)
  if (shown.length === 0 && !has('follow')) warn('the log is empty. `perch start` runs perch in the background.')
  while (has('follow')) {
    await sleep(FOLLOW_MS)
    const now = lines()
    // A shorter log is a new one.
    print(now.slice(now.length < shown.length ? 0 : shown.length))
    shown = now
  }
}
