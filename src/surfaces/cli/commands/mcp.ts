import type { Input } from '../../../ui/terminal/command.ts'
import { warn } from '../../../ui/terminal/output.ts'

export async function run({ env }: Input): Promise<undefined> {
  if (process.stdin.isTTY) warn('this is a server for an agent to start: see `perch mcp --help`. Ctrl-C ends it.')
  await (await import('../../mcp/index.ts')).serveMcp(env)
}
