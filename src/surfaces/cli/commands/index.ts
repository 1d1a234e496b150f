import { openPerch } from '../../../engine/perch.ts'
import { sessionCounts } from '../../../engine/store/sessions.ts'
import { plural } from '../../../model/text.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'
import { indexWithProgress, warnOf } from '../../../ui/terminal/progress.ts'

export async function run({ env, has }: Input): Promise<undefined> {
  const perch = openPerch(env)
  const { files, bytes, problems } = await indexWithProgress(perch, { whole: true, rebuild: has('rebuild') })
  const clients = new Set(perch.roots.map(({ client }) => client.name))
  const sessions = [...clients].reduce((sum, client) => sum + sessionCounts(perch.store, client).sessions, 0)
  perch.store.close()
  warnOf(problems)
  if (has('json')) return void printJson({ sessions, files, bytes, problems })
  const read = `Read ${plural(files, 'file')} (${(bytes / 1e6).toFixed(1)} MB) in ${process.uptime().toFixed(1)} s.`
  print([`${plural(sessions, 'session')}. ${files > 0 ? read : 'Nothing new.'}`])
}
