import { stopDaemon } from '../../../daemon/stop.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function run({ env }: Input): Promise<undefined> {
  print([(await stopDaemon(env)) ? 'Stopped.' : 'perch was not running.'])
}
