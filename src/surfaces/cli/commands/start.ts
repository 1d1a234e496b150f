import { join } from 'node:path'
import { askDaemon } from '../../../daemon/ask.ts'
import { startInBackground } from '../../../daemon/background.ts'
import { statOf } from '../../../system/files.ts'
import { checkoutOf } from '../../../system/git.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { warn } from '../../../ui/terminal/output.ts'
import { announce, announceEarlier, folderOf, portOf } from '../daemon/options.ts'

/** The daemon may first start the tray and the cat. */
const JOIN_MS = 5000

export async function run(input: Input): Promise<undefined> {
  const { env, words, has } = input
  const here = folderOf(input, words[0] ?? '.')
  // It is often started from anywhere, or at login, with no repository in mind.
  const isMeant = words[0] !== undefined || checkoutOf(here, env.home) || statOf(join(here, 'PLAN.md'))
  const dir = isMeant ? here : undefined
  const desktop = !has('no-desktop')
  if (has('foreground')) return (await import('../daemon/foreground.ts')).runInForeground(input, dir, desktop)

  const args = ['--port', `${portOf(input)}`, ...['no-auth', 'no-desktop'].filter(has).map((name) => `--${name}`)]
  const earlier = await askDaemon(env, 'join', { dir, desktop }, JOIN_MS)
  const running = earlier ?? (await startInBackground(env, ['start', '--foreground', ...args, ...(dir ? [dir] : [])]))
  if (desktop) for (const advice of running.advice ?? []) warn(advice)
  if (earlier) announceEarlier(input, earlier)
  else announce(input, running)
}
