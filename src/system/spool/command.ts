// The command that a client runs for each event. It only calls a script beside the spool, so its text never
// changes: a client that asks for trust asks once, and one that finds it in two settings files runs it once.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { Failure, messageOf } from '../../model/errors.ts'
import { quotePosix, quotePowerShell } from '../../model/shell.ts'
import { dataFolder, type Environment } from '../environment.ts'
import { readText } from '../files.ts'
import { spoolFolder } from './layout.ts'
import { POWERSHELL_SCRIPT, SH_SCRIPT } from './scripts.ts'

export interface HookOptions {
  /** The event's name, for a client whose payloads do not give it. */
  event?: string
  /** What the client runs its hooks with on Windows. `sh`, the default, is Git Bash. */
  windowsShell?: 'sh' | 'powershell' | 'cmd'
}

const MARK = 'perch-hook'

/** Prints nothing and exits 0, whatever has become of perch, its folder or the disk. */
export function hookCommand(env: Environment, client: string, options: HookOptions = {}): string {
  const { event = '', windowsShell = 'sh' } = options
  if (!/^[\w.-]+$/.test(client + event)) throw new Error(`not a plain name: ${client} ${event}`)
  const script = join(dataFolder(env), MARK)
  if (env.platform !== 'win32') return shCommand('/bin/sh', `${script}.sh`, `${client} '${event}' "$PPID"`)
  // The pids of Git Bash are not those of Windows.
  if (windowsShell === 'sh') return shCommand('sh', `${script.replaceAll('\\', '/')}.sh`, `${client} '${event}' 0`)
  if (windowsShell === 'cmd') {
    const powershell = 'powershell -NoProfile -NonInteractive -ExecutionPolicy Bypass -File'
    return `${powershell} "${script}.ps1" "${spoolFolder(env)}" ${client} ${event} >NUL 2>&1 & exit /b 0`
  }
  // A script block, since the default policy forbids running a script file.
  const block = `[scriptblock]::Create([IO.File]::ReadAllText(${quotePowerShell(`${script}.ps1`)}))`
  return `try { & (${block}) ${quotePowerShell(spoolFolder(env))} ${client} '${event}' *>$null } catch {}; exit 0`
}

/** `cat` takes what the script left unread, or the client would meet a broken pipe. */
function shCommand(shell: string, script: string, words: string): string {
  return `${shell} ${quotePosix(script)} ${words} >/dev/null 2>&1; cat >/dev/null 2>&1; exit 0`
}

/** True for any form of `hookCommand`, whichever data folder it names. */
export function isPerchHook(command: unknown): boolean {
  return typeof command === 'string' && /[/\\]perch-hook\.(sh|ps1)['"]/.test(command)
}

/** Makes the spool, and the scripts that `hookCommand` calls. Until then the command does nothing. */
export function prepareSpool(env: Environment): void {
  const scripts = { sh: SH_SCRIPT, ...(env.platform === 'win32' && { ps1: POWERSHELL_SCRIPT }) }
  try {
    mkdirSync(spoolFolder(env), { recursive: true, mode: 0o700 })
    for (const [extension, text] of Object.entries(scripts)) {
      const path = join(dataFolder(env), `${MARK}.${extension}`)
      if (readText(path) === text) continue
      // A hook may be reading the old one.
      writeFileAtomic.sync(path, text, { mode: 0o600, fsync: false })
    }
  } catch (error) {
    throw new Failure(`cannot prepare ${spoolFolder(env)}: ${messageOf(error)}`, { cause: error })
  }
}
