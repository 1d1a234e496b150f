import { stopDaemon } from '../../app/daemon/stop.ts'
import type { Input } from '../command.ts'
import { print } from '../output.ts'

export async function run({ env }: Input): Promise<undefined> {
  print([(await stopDaemon(env)) ? 'Stopped.' : 'perch was not running.'])
}
