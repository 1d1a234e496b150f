// Which copies of a program are installed, how one is started, and how old they are.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { Failure } from '../../model/errors.ts'
import type { Environment } from '../environment.ts'
import { readEnd, readText, statOf } from '../files.ts'
import { programOutput } from './output.ts'

const VERSION_TIMEOUT_MS = 15_000
const SHEBANG_BYTES = 200
const HOME_VARIABLES = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TMPDIR', 'TEMP', 'TMP']
/** What a version manager's shim needs of the home folder to find the program. */
const VERSION_MANAGERS = ['.asdf', '.tool-versions', '.nodenv', '.volta', '.config/mise', '.local/share/mise']

/** The end of the .cmd file that npm, pnpm or Yarn writes for a package's command. */
const WRAPPED = /"%(?:~dp0|dp0%)\\([^"]+)"\s+%\*/

/**
 * Windows PowerShell cannot load its own commands from the module path that PowerShell 7 hands down. And its Add-Type
 * fails on the compiler's warning CS1668 when LIB names a folder that is gone.
 */
const BREAKS_POWERSHELL = /^(?:PSModulePath|LIB)$/i

export interface Start {
  program: string
  args: string[]
  options: { env: NodeJS.ProcessEnv; windowsVerbatimArguments?: boolean }
}

function onPath(program: string, env: Environment): string[] {
  const isBare = env.platform === 'win32' && !program.endsWith('.exe')
  const names = isBare ? [`${program}.exe`, `${program}.cmd`] : [program]
  const folders = (env.variables.PATH ?? '').split(delimiter).filter(isAbsolute)
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).filter((path) => statOf(path)?.isFile())
}

/** Every copy on the PATH, each once. */
export function copiesOf(program: string, env: Environment): string[] {
  // Symlinks are not resolved in the result: a version manager's shim goes by the name that it is run under.
  return [...new Map(onPath(program, env).map((path) => [realpathSync(path), path])).values()]
}

/**
 * On Windows, names the program by its path, since the current folder would be searched first. A package's wrapper is
 * bypassed: its .ps1 is forbidden by the default policy, and its .cmd reads arguments as code.
 */
export function directly(argv: string[], env: Environment): string[] {
  if (env.platform !== 'win32') return argv
  const [name = '', ...args] = argv
  const path = (!isAbsolute(name) && onPath(name, env)[0]) || name
  const wrapped = path.endsWith('.cmd') && readText(path)?.match(WRAPPED)?.[1]
  const target = wrapped ? join(dirname(path), ...wrapped.split('\\')) : path
  if (wrapped && /^#!.*\bnode\b/.test(readEnd(target, 'head', SHEBANG_BYTES)))
    return [process.execPath, target, ...args]
  return [target.endsWith('.exe') ? target : path, ...args]
}

/** What to give `spawn`, with `variables` added to the environment. */
export function startOf(argv: string[], env: Environment, variables?: Record<string, string>): Start {
  const [program = '', ...args] = directly(argv, env)
  const isKept = ([name]: [string, unknown]): boolean => argv[0] !== 'powershell.exe' || !BREAKS_POWERSHELL.test(name)
  const options = { env: Object.fromEntries(Object.entries({ ...env.variables, ...variables }).filter(isKept)) }
  if (env.platform !== 'win32' || !program.endsWith('.cmd')) return { program, args, options }
  // Node refuses to start a batch file.
  return {
    program: directly(['cmd.exe'], env).join(),
    args: ['/d', '/e:on', '/v:off', '/s', '/c', `"${[program, ...args].map(quoteBatch).join(' ')}"`],
    options: { ...options, windowsVerbatimArguments: true },
  }
}

/** Quotes do not stop `%NAME%`, so an expansion to nothing is put after each percent sign. */
function quoteBatch(word: string): string {
  if (/["\r\n]/.test(word)) throw new Failure(`a .cmd file cannot be given a quote or a line break: ${word}`)
  return `"${word.replace(/\\+$/, '$&$&').replaceAll('%', '%%cd:~,%')}"`
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true })
}

/**
 * The copies share their settings, so the oldest decides what those may hold. Clients write to their folders even
 * to print a version, so each gets a home that is thrown away, and none of `folderVariables`, which lead elsewhere.
 */
export function oldestVersion(program: string, env: Environment, folderVariables: string[]): string | undefined {
  const copies = copiesOf(program, env)
  if (copies.length === 0) return undefined
  const home = mkdtempSync(join(tmpdir(), 'perch-version-'))
  const kept = Object.entries(env.variables).filter(
    ([name]) => !name.startsWith('XDG_') && !folderVariables.includes(name),
  )
  const variables = { ...Object.fromEntries(kept), ...Object.fromEntries(HOME_VARIABLES.map((name) => [name, home])) }
  try {
    for (const name of VERSION_MANAGERS.filter((each) => env.platform !== 'win32' && statOf(join(env.home, each)))) {
      mkdirSync(dirname(join(home, name)), { recursive: true })
      symlinkSync(join(env.home, name), join(home, name))
    }
    return copies
      .map((path) => startOf([path, '--version'], { ...env, variables }))
      .flatMap(
        ({ program, args, options }) =>
          programOutput(program, args, VERSION_TIMEOUT_MS, { ...options, cwd: home }).match(/\d+\.\d+\.\d+/) ?? [],
      )
      .sort(compareVersions)[0]
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
}
