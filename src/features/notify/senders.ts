// Shows a notification on each system, or hands it to the user's own command.

import { messageOf } from '../../model/errors.ts'
import { asciiJson, inertJson } from '../../model/text.ts'
import type { Runner } from '../../system/programs/runner.ts'
import { appleScript, NotInstalled, powerShell } from '../../system/programs/runner.ts'
import type { Notice } from './notice.ts'

export interface Notification extends Notice {
  sound: boolean
  /** A shell command that jumps, for a system that runs one on a click and does not report the click. */
  jumpCommand: string
  /** Takes the notification down, where the system allows. */
  signal: AbortSignal
}

/** Resolves when there is nothing more to hear of the notification: true if it was clicked. */
type Sender = (notification: Notification, run: Runner) => Promise<boolean>

const COMMAND_TIMEOUT_MS = 30_000

export function senderFor(platform: NodeJS.Platform): Sender {
  return platform === 'darwin' ? macos : platform === 'win32' ? windows : linux
}

/** Runs the user's own command line. The event goes to its input, and never into the line. */
export async function sendToCommand(
  line: string,
  event: object,
  platform: NodeJS.Platform,
  run: Runner,
): Promise<void> {
  const argv = platform === 'win32' ? powerShell(line) : ['/bin/sh', '-c', line]
  // Windows PowerShell reads its input in the console's code page.
  const json = (platform === 'win32' ? asciiJson : inertJson)(JSON.stringify(event))
  await run(argv, { input: `${json}\n`, timeout: COMMAND_TIMEOUT_MS })
}

const linux: Sender = async ({ title, body, sound, signal }, run) => {
  const hint = sound ? 'string:sound-name:message-new-instant' : 'boolean:suppress-sound:true'
  const args = ['--app-name=perch', '--icon=utilities-terminal', `--hint=${hint}`, '--', title, escaped(body)]
  try {
    // It waits for the click, prints the action's name, and closes the notification when interrupted.
    return (await run(['notify-send', '--action=default=Jump', ...args], { timeout: 0, signal })).trim() === 'default'
  } catch (error) {
    // Before 0.7.10 there is no such option.
    if (!messageOf(error).includes('--action')) throw error
    await run(['notify-send', ...args])
    return false
  }
}

/** The body is markup, and notify-send also reads backslash escapes in it. The title is plain text. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('\\', '\\\\')
}

const DISPLAY = 'display notification (item 2 of argv) with title (item 1 of argv)'

/** A script's notification cannot act on a click, so terminal-notifier is used where it is installed. */
const macos: Sender = async ({ title, body, sound, jumpCommand, signal }, run) => {
  // It drops a leading backslash. Without one, a value that starts with a bracket or a quote is parsed as a list.
  const args = Object.entries({ title, message: body || ' ', execute: jumpCommand }).flatMap(([name, value]) => [
    `-${name}`,
    `\\${value}`,
  ])
  try {
    // Some versions wait for the click.
    await run(['terminal-notifier', ...args, ...(sound ? ['-sound', 'default'] : [])], { timeout: 0, signal })
  } catch (error) {
    if (!(error instanceof NotInstalled)) throw error
    await run(appleScript(sound ? `${DISPLAY} sound name "Glass"` : DISPLAY, title, body))
  }
  return false
}

// A balloon tip, which Windows shows as a toast. Unlike a toast, it reports a click to an unregistered program.
const SHOW = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon
$icon.Icon = [System.Drawing.SystemIcons]::Information
$icon.Visible = $true
$timer = New-Object System.Windows.Forms.Timer
$timer.Interval = 30000
$close = { [System.Windows.Forms.Application]::ExitThread() }
$timer.add_Tick($close)
$icon.add_BalloonTipClosed($close)
$icon.add_BalloonTipClicked({ [Console]::Out.Write('clicked'); & $close })
$timer.Start()
$icon.ShowBalloonTip(10000, $env:PERCH_TITLE, $env:PERCH_BODY, 'None')
[System.Windows.Forms.Application]::Run()
$icon.Dispose()`

const BALLOON_TIMEOUT_MS = 60_000

/** It is never interrupted, which would leave its icon in the tray. */
const windows: Sender = async ({ title, body }, run) => {
  // An empty text is refused.
  const variables = { PERCH_TITLE: title, PERCH_BODY: body || title }
  return (await run(powerShell(SHOW), { variables, timeout: BALLOON_TIMEOUT_MS })).includes('clicked')
}
