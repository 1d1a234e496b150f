// Windows, from inside a distribution. Its programs are named by their paths, since the PATH need not have them.
import { spawnSync } from 'node:child_process'
import { join, win32 } from 'node:path'
import { number, object } from '../../model/json.ts'
import { commandLine, quotePowerShell } from '../../model/shell.ts'
import { distributionOf, type Layout, toLinux, toWindows } from '../../model/wsl.ts'
import { saveCache } from '../cache-file.ts'
import { dataFolder, type Environment } from '../environment.ts'
import { isFolder, readObject } from '../files.ts'
import { trustMount } from '../mounts/guard.ts'
import { programOutput } from '../programs/output.ts'
import { programRunner } from '../programs/runner.ts'
import { WSLPATH } from './detect.ts'
import { mountedDrives } from './drives.ts'
import type { Known, KnownSide } from './known.ts'
import { isDueAgain, isOlderThan, type OtherProcesses, pathsOf, type Side, type Wanted } from './side.ts'

const ANSWER_MS = 5000
/** Listing Windows's processes takes a few tenths of a second, so commands share one list for this long. */
const PROCESSES_KEPT_MS = 10_000
const FOLDER_VARIABLES = ['APPDATA', 'LOCALAPPDATA', 'SystemRoot']
/** Windows puts this folder of the profile on each user's own PATH. */
const APPS = /^(.+)\/AppData\/Local\/Microsoft\/WindowsApps\/?$/i

/** The same object when there was no need to ask. */
export function findWindows(env: Environment, known: Known, wanted: Wanted): Known {
  const [earlier] = known.sides
  const isFound = earlier?.home && isFolder(windowsSide(earlier, env).env.home)
  if (!isDueAgain(earlier, !!isFound)) return known
  return { sides: [askWindows(env, mountedDrives(), wanted, isFound ? earlier : undefined)] }
}

/** `earlier` stands in when Windows does not answer, as with interop turned off. */
export function askWindows(env: Environment, drives: Layout['drives'], wanted: Wanted, earlier?: KnownSide): KnownSide {
  const layout = { drives, share: ownShare(env) ?? earlier?.share ?? null }
  const all = windowsVariables(env, layout)
  const kept = [...FOLDER_VARIABLES, ...wanted.variables].flatMap((name) => {
    const value = all.get(name.toUpperCase())
    return value ? [[name, value]] : []
  })
  const variables: KnownSide['variables'] = all.size > 0 ? Object.fromEntries(kept) : (earlier?.variables ?? {})
  const home = all.get('USERPROFILE') ?? earlier?.home ?? profileOnPath(env, layout)
  const shell = win32.join(systemFolder(variables), 'WindowsPowerShell\\v1.0\\powershell.exe')
  return { name: 'Windows', ...layout, home, variables, links: {}, shell, askedAt: Date.now() }
}

const systemFolder = ({ SystemRoot = 'C:\\Windows' }: KnownSide['variables']): string => `${SystemRoot}\\System32`

/** wslpath knows the name even where the variable is not set. */
function ownShare({ variables }: Environment): string | undefined {
  const share = programOutput(WSLPATH, ['-w', '/'], ANSWER_MS).trim().replace(/\\$/, '')
  if (distributionOf(share)) return share
  return variables.WSL_DISTRO_NAME && `\\\\wsl.localhost\\${variables.WSL_DISTRO_NAME}`
}

/** By name in capitals. `/u` has them printed in UTF-16, and not in a code page that loses letters. */
function windowsVariables(env: Environment, layout: Layout): Map<string, string> {
  const listed = env.variables.PATH?.split(':').find((each) =>
    /^[A-Z]:\\Windows\\System32\\?$/i.test(toWindows(layout, each) ?? ''),
  )
  const folder = listed ?? toLinux(layout, systemFolder({}))
  if (!folder) return new Map()
  const { stdout, status } = spawnSync(join(folder, 'cmd.exe'), ['/d', '/u', '/c', 'set'], {
    // cmd.exe cannot start in a folder of Linux. WSLENV would have this side's variables pass for Windows's.
    cwd: folder,
    env: { ...env.variables, WSLENV: '' },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: ANSWER_MS,
    killSignal: 'SIGKILL',
  })
  const lines = status === 0 ? stdout.toString('utf16le').matchAll(/^([^=\r\n]+)=(.*)$/gm) : []
  return new Map([...lines].map(([, name = '', value = '']) => [name.toUpperCase(), value]))
}

/** Only if there is one: an installer may have put another user's on the PATH of all. */
function profileOnPath({ variables }: Environment, layout: Layout): string | null {
  const profiles = (variables.PATH ?? '')
    .split(':')
    .flatMap((each) => toWindows(layout, APPS.exec(each)?.[1] ?? '') ?? [])
  const [first = null, ...rest] = profiles.filter((each) => !distributionOf(each))
  return rest.every((each) => each.toLowerCase() === first?.toLowerCase()) ? first : null
}

export function windowsSide(known: KnownSide, env: Environment): Side {
  const paths = pathsOf(known, env)
  // Windows itself serves the drive of the profile, so asking whether it answers would only slow every command.
  const drive = known.drives[known.home?.[0]?.toUpperCase() ?? '']
  if (drive) trustMount(drive)
  return {
    ...paths,
    label: known.name,
    state: () => 'running',
    processes: (since) => windowsProcesses(env, paths.here(systemFolder(known.variables)), since),
    command(launch) {
      const program = quotePowerShell(launch.argv[0] ?? '')
      // PowerShell would pick npm's .ps1, which its default policy forbids.
      const alias = `Set-Alias ${program} (Get-Command ${program} -Type Application -ErrorAction Stop)[0].Source`
      const script = `${alias}; ${commandLine(launch, 'win32')}; exit $LASTEXITCODE`
      return [paths.here(known.shell), '-NoLogo', '-Command', script]
    },
  }
}

/** One poll asks for several clients at once. */
let listing: Promise<Record<string, unknown> | undefined> | undefined

async function windowsProcesses(env: Environment, system: string, since: number): Promise<OtherProcesses | undefined> {
  const file = join(dataFolder(env), 'wsl-processes.json')
  async function list(): Promise<Record<string, unknown>> {
    const at = Date.now()
    const output = await programRunner(env)([join(system, 'tasklist.exe'), '/fo', 'csv', '/nh']).catch(() => '')
    const names = Object.fromEntries([...output.matchAll(/^"([^"]*)","(\d+)"/gm)].map(([, name, pid]) => [pid, name]))
    saveCache(file, { at, names })
    return { at, names }
  }
  let listed = readObject(file)
  if (isOlderThan(number(listed?.at), PROCESSES_KEPT_MS)) {
    listing ??= list().finally(() => {
      listing = undefined
    })
    listed = await listing
  }
  const names = object(listed?.names)
  if (Object.keys(names).length === 0 || (number(listed?.at) ?? 0) < since) return undefined
  return {
    process: (pid) => (pid in names ? { name: String(names[pid]) } : undefined),
    all: () => Object.values(names).map((name) => ({ name: String(name) })),
  }
}
