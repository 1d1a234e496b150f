import { selftest, trySystem } from '../../../features/doctor/public.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson } from '../../../ui/terminal/output.ts'

export async function run(input: Input): Promise<number> {
  if (input.has('system')) return trySystem(input, (await import('../../desktop/index.ts')).tryTray)
  const { figures, ok, line } = await selftest(input.env, input.engine)
  if (input.has('json')) printJson({ figures, ok })
  else print([`${line} -> ${ok ? 'OK' : 'FAILED'}`])
  return ok ? 0 : 1
}
