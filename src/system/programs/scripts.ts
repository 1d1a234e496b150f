// The scripts are constants. Values travel beside them, so no text can become code.

/** The script finds the values in `argv`. */
export function appleScript(script: string, ...values: string[]): string[] {
  return ['osascript', '-e', `on run argv\n${script}\nend run`, '--', ...values]
}

/** Give the script its values in variables: PowerShell would parse arguments as code. */
export function powerShell(script: string): string[] {
  // Not -EncodedCommand, after which its errors come as XML.
  return ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script]
}
