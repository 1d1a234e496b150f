// The last numbered list that each terminal was shown.
import { fstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isatty } from 'node:tty'
import { objects, string } from '../../model/json.ts'
import { dataFolder, type Environment } from '../../system/environment.ts'
import { readObject } from '../../system/files.ts'

interface Named {
  client: string
  id: string
}

/** `opened` tells this terminal from an earlier one that had its device. */
function terminalList(env: Environment): { file: string; opened: number } {
  const descriptor = [0, 2, 1].find(isatty)
  const device = descriptor === undefined ? undefined : fstatSync(descriptor)
  const name = !device ? 'none' : env.platform === 'win32' ? process.ppid : device.rdev
  const opened = device && env.platform === 'linux' ? device.ctimeMs : 0
  return { file: join(dataFolder(env), 'lists', `${name}.json`), opened }
}

export function rememberList(env: Environment, sessions: Named[]): void {
  const { file, opened } = terminalList(env)
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const listed = sessions.map(({ client, id }) => ({ client, id }))
  writeFileSync(file, JSON.stringify({ opened, sessions: listed }), { mode: 0o600 })
}

export function lastList(env: Environment): Named[] {
  const { file, opened } = terminalList(env)
  const saved = readObject(file)
  const listed = saved?.opened === opened ? objects(saved.sessions) : []
  return listed.map(({ client, id }) => ({ client: string(client) ?? '', id: string(id) ?? '' }))
}
