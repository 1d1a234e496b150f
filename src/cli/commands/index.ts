import { openPerch } from '../../app/perch.ts'
import { plural } from '../../core/text.ts'
import { sessionCounts } from '../../store/sessions.ts'
import type { Input } from '../command.ts'
import { print, printJson } from '../output.ts'
import { indexWithProgress, warnOf } from '../refresh.ts'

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
