// Nothing lists Windows Terminal's tabs, so only a window can be raised.
import { powerShell } from '../system/programs/runner.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

// The nearest ancestor with a window, which may also be an editor. A process in WSL has none that Windows knows.
const RAISE = `$id = [int]$env:PERCH_PID
for ($i = 0; $id -and $i -lt 16 -and -not $found; $i++) {
  $found = Get-Process -Id $id -ErrorAction Ignore | Where-Object MainWindowHandle -ne 0
  $id = (Get-CimInstance Win32_Process -Filter "ProcessId = $id").ParentProcessId
}
if (-not $found) { $found = Get-Process WindowsTerminal -ErrorAction Ignore | Select-Object -First 1 }
if (-not $found -or -not (New-Object -ComObject WScript.Shell).AppActivate($found.Id)) {
  [Console]::Error.Write('its window was not found')
  exit 1
}`

export const windowsTerminal: Terminal = {
  label: 'a Windows terminal',
  variables: ['WT_SESSION', 'WSL_DISTRO_NAME'],
  // Windows does not give another process's variables.
  recognises: ({ own, platform }) => platform === 'win32' || !!own.WT_SESSION,
  async raise({ run, platform, pid }) {
    await run(powerShell(RAISE), { variables: { PERCH_PID: platform === 'win32' ? String(pid) : '0' } })
  },
  open: { tab: wt('0', 'new-tab'), split: wt('0', 'split-pane'), window: wt('-1', 'new-tab') },
}

function wt(window: string, command: string): (location: Location, command: NewCommand) => Promise<string> {
  return ({ run, platform, variables: { WSL_DISTRO_NAME = '' } }, { argv }) => {
    const program = platform === 'win32' ? argv : ['wsl.exe', '-d', WSL_DISTRO_NAME, '--exec', ...argv]
    return run(['wt.exe', '-w', window, command, ...program.map(escaped)])
  }
}

/** wt joins the words again and escapes none of their quotes. A semicolon ends its command even inside a word. */
function escaped(word: string): string {
  return word.replace(/(\\*)"/g, '$1$1\\"').replaceAll(';', '\\;')
}
