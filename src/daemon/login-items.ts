// Each system's own way to run a program at login.
import { join } from 'node:path'
import type { Environment } from '../system/environment.ts'
import { platformConfigFolder } from '../system/places.ts'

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

/** `perch start` leaves the daemon behind, which launchd would otherwise end with it. */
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
