// What `status` does when no daemon answers. Apart, so that it loads no store when one does.
import { poll, type Status, statusOf } from '../../engine/live/poll.ts'
import { openPerch } from '../../engine/perch.ts'
import type { Environment } from '../../system/environment.ts'
import { warnOf } from '../../ui/terminal/progress.ts'

export async function statusAlone(env: Environment, withHidden: boolean): Promise<Status> {
  const perch = openPerch(env)
  const { open, all, problems } = await poll(perch)
  warnOf(problems)
  return statusOf(perch, withHidden ? all : open)
}
