import { selftest } from '../../../features/doctor/selftest.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'

export async function run({ env }: Input): Promise<number> {
  const { completed, working, energy, level, ok } = await selftest(env)
  print([`completed=${completed} working=${working} energy=${energy} level=${level} -> ${ok ? 'OK' : 'FAILED'}`])
  return ok ? 0 : 1
}
