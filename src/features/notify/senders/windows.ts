import { powerShell } from '../../../system/programs/scripts.ts'
import type { Sender } from './notification.ts'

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

const TIMEOUT_MS = 60_000

/** It is never interrupted, which would leave its icon in the tray. */
export const windows: Sender = async ({ title, body }, run) => {
  // An empty text is refused.
  const variables = { PERCH_TITLE: title, PERCH_BODY: body || title }
  return (await run(powerShell(SHOW), { variables, timeout: TIMEOUT_MS })).includes('clicked')
}
