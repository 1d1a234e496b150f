// Start at login: one file where the system looks for such things. Removing it undoes everything.
import { rmSync } from 'node:fs'
import { CLIENTS } from '../clients/index.ts'
import { Failure } from '../model/errors.ts'
import { dataFolder, type Environment, folderFrom } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { ownScript } from '../system/places.ts'
import { editFiles } from '../system/user-file.ts'
import { loginItem } from './login-items.ts'

export interface Autostart {
  enabled: boolean
  file: string
}

export function autostartOf(env: Environment): Autostart {
  const { file } = loginItem(env)
  return { enabled: statOf(file) !== undefined, file }
}

export async function setAutostart(env: Environment, enabled: boolean): Promise<void> {
  const { file, text } = loginItem(env)
  if (!enabled) return rmSync(file, { force: true })
  // A login does not read the shell's start-up files, where these are usually set.
  const wanted = [
    ['PERCH_HOME', dataFolder(env)],
    ['PATH', env.platform === 'win32' ? undefined : env.variables.PATH],
    ...CLIENTS.map(({ rootVariable }) => [rootVariable, folderFrom(env, rootVariable)]),
  ]
  const variables: Record<string, string> = Object.fromEntries(wanted.filter(([, value]) => value))
  // Homebrew removes a version's own folder when it upgrades.
  const node = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
  const argv = [node, ownScript(env), 'start']
  const broken = [...argv, ...Object.values(variables)].find((word) => /\p{Cc}/u.test(word))
  if (broken) throw new Failure(`cannot start at login: there is a control character in ${JSON.stringify(broken)}`)
  await editFiles([{ path: file, change: () => Buffer.from(text(argv, variables)) }])
}
