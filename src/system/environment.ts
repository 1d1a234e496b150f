import { isAbsolute, join, resolve, sep } from 'node:path'
import { Failure } from '../model/errors.ts'

/** What perch knows of its surroundings, passed in so that tests can supply their own. */
export interface Environment {
  home: string
  platform: NodeJS.Platform
  variables: Readonly<Record<string, string | undefined>>
  /** What relative paths start from, when that is not this process's own folder. */
  cwd?: string
  /** The folder of the built program. Absent when tests run the source, which then starts no workers. */
  bundle?: string
  version?: string
  /** Tells builds of one version apart: see build.ts. */
  build?: string
}

export async function currentEnvironment(bundle: string, version: string, build: string): Promise<Environment> {
  const { platform, env: variables } = process
  const home = variables[platform === 'win32' ? 'USERPROFILE' : 'HOME'] || (await import('node:os')).homedir()
  if (!isAbsolute(home)) throw new Failure(`the home folder is not an absolute path: ${home}`)
  return { home, platform, variables, bundle, version, build }
}

/** The folder that a variable names. A quoted `~` reaches programs unexpanded, so it is expanded here. */
export function folderFrom(env: Environment, variable: string | undefined): string | undefined {
  const value = variable && env.variables[variable]
  return value ? expandPath(env, value) : undefined
}

export function expandPath(env: Environment, path: string): string {
  return /^~($|[/\\])/.test(path) ? join(env.home, path.slice(1)) : resolve(env.cwd ?? '', path)
}

/** As `expandPath`, for a path to match sessions by. They may have run on another system, whose paths stay as they are. */
export function recordedPath(env: Environment, path: string): string {
  const foreign = sep === '/' ? /^[A-Za-z]:|^\\\\/ : /^\/(?!\/)/
  return foreign.test(path) ? path : expandPath(env, path)
}

/** Undefined when it has been deleted. */
export function currentFolder(): string | undefined {
  try {
    return process.cwd()
  } catch {
    return undefined
  }
}

/** The private folder that holds everything perch stores. */
export function dataFolder(env: Environment): string {
  return folderFrom(env, 'PERCH_HOME') ?? join(platformDataFolder(env), 'perch')
}

/** Where a running daemon has its pid and its socket's path. */
export function daemonFile(env: Environment): string {
  return join(dataFolder(env), 'daemon.json')
}

export function platformDataFolder(env: Environment): string {
  if (env.platform === 'darwin') return join(env.home, 'Library', 'Application Support')
  if (env.platform === 'win32') return folderFrom(env, 'LOCALAPPDATA') ?? join(env.home, 'AppData', 'Local')
  return folderFrom(env, 'XDG_DATA_HOME') ?? join(env.home, '.local', 'share')
}
