import type { Input } from '../../../ui/terminal/command.ts'
import { runInForeground } from '../daemon/foreground.ts'
import { folderOf } from '../daemon/options.ts'

export function run(input: Input): Promise<undefined> {
  return runInForeground(input, folderOf(input, input.words[0] ?? '.'), false)
}
