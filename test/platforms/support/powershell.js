// Real PowerShell 7, on this system and for Windows, and Mono's C# compiler.
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../../scripts/lib/checkout.mjs'
import { createSandbox } from '../../support/perch.js'
import { tool } from './tools.js'

export const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }

/** Paths from src/. */
export const sourceFiles = (pattern) =>
  readdirSync(join(root, 'src'), { recursive: true }).filter((path) => pattern.test(path))

/** A sandbox whose `powerShell(script)` gives what the script printed, and throws when it reports any error. */
export function createPowerShell(options) {
  const sandbox = createSandbox({ variables: { ...OFFLINE, LANG: 'C.UTF-8' }, ...options })
  function powerShell(script, input = '') {
    const args = ['-NoProfile', '-NonInteractive', '-File', sandbox.write('script.ps1', script)]
    const ran = spawnSync(tool('powershell/bin/pwsh'), args, {
      cwd: sandbox.home,
      env: sandbox.env,
      input,
      encoding: 'utf8',
    })
    if (ran.status !== 0 || ran.stderr) throw ran.error ?? new Error(`PowerShell exited ${ran.status}: ${ran.stderr}`)
    return ran.stdout
  }
  return { ...sandbox, powerShell }
}

/** As Add-Type does in Windows PowerShell: C# 5, the .NET Framework's libraries, and each warning an error. */
export function compile(sources, library) {
  const flags = ['-langversion:5', '-warnaserror', '-target:library', '-r:System.Windows.Forms', '-r:System.Drawing']
  execFileSync('mcs', [...flags, `-out:${library}`, ...sources], { stdio: 'pipe' })
}
