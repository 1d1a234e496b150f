import { CLIENTS } from '../../../clients/index.ts'
import { UsageError } from '../../../model/errors.ts'
import type { Command, Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'
import { rulesOf } from '../shell/rules.ts'
import { SCRIPTS } from '../shell/scripts.ts'

export async function printScript(
  { words: [shell = ''] }: Input,
  commands: Record<string, Command>,
  bare: Command,
): Promise<undefined> {
  const script = SCRIPTS.get(shell)
  if (!script) throw new UsageError(`there is no script for "${shell}". Use ${[...SCRIPTS.keys()].join(', ')}`)
  const clients = CLIENTS.map(({ name }) => name)
  print([script(rulesOf(commands, bare, clients))])
}
