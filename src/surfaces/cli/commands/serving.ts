// What `board` and `start` share: their options, and how they tell where the board is.
import { fstatSync, realpathSync } from 'node:fs'
import type { Running } from '../../../daemon/ask.ts'
import { openBoard } from '../../../daemon/login-code.ts'
import { isOutputLogged } from '../../../daemon/logs.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { expandPath } from '../../../system/environment.ts'
import { isFolder } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'

const FIRST_PORT = '5330'

export function portOf({ value, env: { variables } }: Input): number {
  const port = value('port') ?? (variables.AGENTTRAIL_PORT || variables.AGENTTRAIL_PORT_BASE || FIRST_PORT)
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port)
  throw new UsageError(`--port cannot be "${port}". Use a number up to 65535, or 0 for any free port`)
}

export function folderOf({ env }: Input, typed: string): string {
  const path = expandPath(env, typed)
  if (!isFolder(path)) throw new Failure(`${path} is not a folder`)
  return realpathSync(path)
}

export function announce(input: Input, { url }: Running): void {
  const address = new URL(url)
  // An address with a repository opens its board, which is right only if the user named it.
  if (input.words.length === 0 && address.searchParams.has('repo')) address.search = `?view=now&${address.searchParams}`
  const opened = address.href
  // A file that `start --foreground` prints to is a log, such as daemon.log. A pipe leads to a script.
  const isLogged =
    (input.has('foreground') && !process.stdout.isTTY && fstatSync(1).isFile()) || isOutputLogged(input.env)
  const hidesToken = isLogged && address.searchParams.has('token')
  if (hidesToken) address.searchParams.delete('token')
  print([`The board is at ${address}${hidesToken ? ' (`perch board` prints it with the token)' : ''}`])
  if (input.has('open') && !input.has('no-open')) openBoard(opened, input.env, warn)
}

export function announceEarlier(input: Input, running: Running): void {
  const isOtherPort = input.has('port') && ![0, running.port].includes(portOf(input))
  const differs = isOtherPort || running.auth === input.has('no-auth')
  const how = `on port ${running.port}, ${running.auth ? 'with' : 'without'} a token. To change that, run \`perch stop\` first.`
  warn(`already running as process ${running.pid}${differs ? `, ${how}` : ''}`)
  announce(input, running)
}
