// The distributions, from Windows. Touching a path in one starts it, and keeps it running for a while longer
// (doc/docs/technical-documentation/plan9.md in microsoft/WSL). Asking wsl.exe which ones run does neither.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { codeOf } from '../../model/errors.ts'
import { commandLine, inOctal, takesPosixLine } from '../../model/shell.ts'
import { distributionOf, drivesIn } from '../../model/wsl.ts'
import type { Environment } from '../environment.ts'
import { lister, readText } from '../files.ts'
import { guardDistributions } from '../mounts/guard.ts'
import { parseStat } from '../processes/stat.ts'
import { startOf } from '../programs/installed.ts'
import type { Known, KnownSide } from './known.ts'
import {
  isDueAgain,
  isOlderThan,
  type OtherProcess,
  type OtherProcesses,
  pathsOf,
  type Side,
  type Wanted,
} from './side.ts'

const ANSWER_MS = 5000
const INSTALLED_KEPT_MS = 10 * 60_000
/** A distribution that stops within this long of an answer can still be started again. */
const RUNNING_KEPT_MS = 2000
const STOPPED_KEPT_MS = 10_000
const REGISTRY = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Lxss'
/** Those of container engines, in which nobody works. */
const NOT_A_USERS = /^(?:docker-desktop|rancher-desktop|podman-machine)(?:-|$)/i
/** Prints the default user's home and shell, the share, where C: is, and where each folder that it is given leads. */
const DESCRIBE = `printf '%s\\0' "$HOME" "$SHELL" "$(wslpath -w /)" "$(wslpath -u C:/)"; for each; do printf '%s\\0' "$(readlink -f "$HOME/$each")"; done`

/** Undefined when the program does not answer in time, and `ifFailed` when it is missing or fails. */
function outputOf(argv: string[], env: Environment, ifFailed?: Buffer): Buffer | undefined {
  const { program, args, options } = startOf(argv, env)
  const { stdout, status, error } = spawnSync(program, args, {
    ...options,
    // Not in the current folder, which would be searched for the program, and may be in a distribution.
    cwd: env.variables.SystemRoot,
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: ANSWER_MS,
    windowsHide: true,
  })
  if (codeOf(error) === 'ETIMEDOUT') return undefined
  return status === 0 ? stdout : ifFailed
}

/** From `reg query`, the default one first. */
export function installedIn(registry: string): string[] {
  const usual = /DefaultDistribution\s+REG_SZ\s+(\S+)/.exec(registry)?.[1]
  const keys = registry.split(/^(?=HKEY_)/m)
  const isUsual = (key: string): number => Number(!!usual && key.includes(`\\${usual}`))
  return keys
    .sort((a, b) => isUsual(b) - isUsual(a))
    .flatMap((key) => /^\s+DistributionName\s+REG_SZ\s+([\w.-]+)\s*$/m.exec(key)?.[1] ?? [])
    .filter((name) => !NOT_A_USERS.test(name))
}

/** wsl.exe prints UTF-16, or UTF-8 where WSL_UTF8 is set. A name is ASCII, so without the zeros they are the same. */
export function namesIn(output: Buffer): string[] {
  return (
    output
      .toString('latin1')
      .replaceAll('\0', '')
      .match(/[\w.-]+/g) ?? []
  )
}

let running: { names: string[] | undefined; at: number } | undefined
const resting = new Set<string>()

/** While it rests, this process takes it for stopped, so that it can stop. */
export function setResting(name: string, rests: boolean): void {
  if (rests) resting.add(name.toLowerCase())
  else resting.delete(name.toLowerCase())
}

function stateOf(given: string, env: Environment): ReturnType<Side['state']> {
  const name = given.toLowerCase()
  if (resting.has(name)) return 'stopped'
  if (isOlderThan(running?.at, running?.names?.includes(name) ? RUNNING_KEPT_MS : STOPPED_KEPT_MS)) {
    // With --quiet it succeeds when none runs: ListDistributionsHelper in microsoft/WSL.
    const output = outputOf(['wsl', '--list', '--running', '--quiet'], env)
    running = { names: output && namesIn(output).map((each) => each.toLowerCase()), at: Date.now() }
  }
  if (!running?.names) return 'unknown'
  return running.names.includes(name) ? 'running' : 'stopped'
}

/** The same object when there was no need to ask. Only a distribution that runs is asked about itself. */
export function findDistributions(env: Environment, known: Known, wanted: Wanted): Known {
  let { installed } = known
  if (!installed || isOlderThan(installed.askedAt, INSTALLED_KEPT_MS)) {
    // Not wsl.exe: where WSL is not installed, that offers to install it.
    const registry = outputOf(['reg.exe', 'query', REGISTRY, '/s'], env, Buffer.alloc(0))
    const names = registry ? installedIn(registry.toString('latin1')) : (installed?.names ?? [])
    installed = { names, askedAt: Date.now() }
  }
  const sides = installed.names.flatMap((name) => {
    const earlier = known.sides.find((each) => each.name === name)
    if (!isDueAgain(earlier, !!earlier?.home) || stateOf(name, env) !== 'running') return earlier ?? []
    const output = outputOf(['wsl', '-d', name, '--exec', '/bin/sh', '-c', DESCRIBE, 'sh', ...wanted.folders], env)
    const found = describedBy(output?.toString() ?? '', name, wanted)
    return found.home === null && earlier ? { ...earlier, askedAt: found.askedAt } : found
  })
  const isSame = installed === known.installed && sides.every((side) => known.sides.includes(side))
  return isSame ? known : { sides, installed }
}

export function describedBy(output: string, name: string, { folders }: Wanted): KnownSide {
  const [home = '', shell = '', share = '', drive = '', ...targets] = output.split('\0')
  const links = folders.flatMap((folder, index) => {
    const [path, target] = [`${home}/${folder}`, targets[index]]
    return target && target !== path ? [[path, target]] : []
  })
  return {
    name,
    drives: drivesIn(/^(.*)\/c\/?$/.exec(drive)?.[1] ?? '/mnt'),
    share: distributionOf(share) ? share.replace(/\\$/, '') : `\\\\wsl$\\${name}`,
    home: home.startsWith('/') ? home : null,
    variables: {},
    links: Object.fromEntries(links),
    shell: takesPosixLine(shell) ? shell : '/bin/sh',
    askedAt: Date.now(),
  }
}

/** From now on, a path in a distribution that does not run is on a mount that is down. */
export function spareStopped(env: Environment): void {
  guardDistributions((name) => stateOf(name, env) === 'running')
}

export function distributionSide(known: KnownSide, env: Environment): Side {
  const paths = pathsOf(known, env)
  return {
    ...paths,
    label: `WSL ${known.name}`,
    state: () => stateOf(known.name, env),
    processes: async () => processesIn(paths.here('/proc')),
    command: (launch) => ['wsl', '-d', known.name, '--exec', ...inShell(known.shell, commandLine(launch, 'linux'))],
  }
}

/** With the user's profile, which is what puts a client on the PATH. */
function inShell(shell: string, line: string): string[] {
  if (!line.includes('"')) return [shell, '-lic', line]
  // Windows PowerShell hands a double quote on unescaped, so such a line is spelled in octal.
  return ['/bin/sh', '-fc', 'IFS=; exec $0 -lic $(printf $1)', shell, inOctal(line)]
}

/** Undefined when not even the first process can be read. */
export function processesIn(proc: string): OtherProcesses | undefined {
  function process(pid: number | string): OtherProcess | undefined {
    const stat = parseStat(readText(join(proc, String(pid), 'stat')))
    return stat && { name: stat.name, startTicks: stat.startTicks }
  }
  const all = (): OtherProcess[] => lister()(proc).flatMap(({ name }) => (/^\d+$/.test(name) && process(name)) || [])
  return process(1) && { process, all }
}
