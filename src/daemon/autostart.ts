// Start at login: one file where the system looks for such things. Removing it undoes everything.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { CLIENTS } from '../clients/index.ts'
import { Failure } from '../model/errors.ts'
import { dataFolder, type Environment, folderFrom } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { ownScript, platformConfigFolder } from '../system/places.ts'
import { editFiles } from '../system/user-file.ts'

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

type Text = (argv: string[], variables: Record<string, string>) => string

export function loginItem(env: Environment): { file: string; text: Text } {
  if (env.platform === 'darwin') return { file: join(env.home, 'Library/LaunchAgents/perch-agents.plist'), text: plist }
  if (env.platform === 'win32') {
    return {
      file: join(platformConfigFolder(env), 'Microsoft/Windows/Start Menu/Programs/Startup/perch.cmd'),
      text: batchFile,
    }
  }
  return { file: join(platformConfigFolder(env), 'autostart/perch.desktop'), text: desktopEntry }
}

/** A word is escaped twice: as an argument, and then as a value of the file. */
const desktopEntry: Text = (argv, variables) => {
  const quote = (word: string): string =>
    `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%')
  const words = [...Object.entries(variables).map((pair) => pair.join('=')), ...argv]
  return `[Desktop Entry]
Type=Application
Name=perch
Comment=Shows which coding agents need you
Exec=env ${words.map(quote).join(' ')}
Terminal=false
`
}

/** `perch start` leaves the daemon behind, which launchd would otherwise end with it, and by default throttles. */
const plist: Text = (argv, variables) => {
  const string = (text: string): string => `<string>${text.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}</string>`
  const settings = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>perch-agents</string>
  <key>ProgramArguments</key><array>${argv.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${settings.join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`
}

/** Code page 65001 has the lines after it read as UTF-8. A Windows path cannot hold a quote. */
const batchFile: Text = (argv, variables) => {
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`
  const settings = Object.entries(variables).map((pair) => `set ${quote(pair.join('='))}`)
  const start = ['cd /d "%USERPROFILE%"', argv.map(quote).join(' ')]
  return ['@echo off', 'chcp 65001 >nul', ...settings, ...start, ''].join('\r\n')
}
