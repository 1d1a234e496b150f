// Finds the other side of WSL, and adds its clients' folders to this side's.
import { existsSync } from 'node:fs'
import { userInfo } from 'node:os'
import { relative, sep } from 'node:path'
import { CLIENTS, NOTE_TAKERS } from '../../clients/index.ts'
import { comparable } from '../../model/paths.ts'
import { saveCache } from '../../system/cache-file.ts'
import { dataFolder, type Environment, recordedPath } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { spellPointersWith } from '../../system/git.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import { knownFile, WSLPATH } from '../../system/wsl/detect.ts'
import { distributionSide, findDistributions, spareStopped } from '../../system/wsl/distributions.ts'
import { asStored, type Known, type KnownSide, readKnown } from '../../system/wsl/known.ts'
import { isOlderThan, type Side, type Wanted } from '../../system/wsl/side.ts'
import { findWindows, windowsSide } from '../../system/wsl/windows.ts'
import type { Config, LoadedConfig } from '../config.ts'
import { activeRoot, type Root } from '../ingest/roots.ts'

const CHECK_EVERY_MS = 30_000

/** By the list of roots that each check left, so that a new config is checked at once. */
const checks = new WeakMap<Root[], { at: number; signature: string; own: Pick<LoadedConfig, 'config' | 'roots'> }>()

/** Sets `sides` and `roots`. True if they changed since the last call. */
export function updateSides(perch: LoadedConfig & { env: Environment; sides?: Side[] }): boolean {
  const last = checks.get(perch.roots)
  if (last && !isOlderThan(last.at, CHECK_EVERY_MS)) return false
  const { env } = perch
  const own = last?.own ?? { config: perch.config, roots: perch.roots }
  const { config } = own
  const isOn = isTurnedOn(env, config)
  const known = isOn ? findSides(env) : readKnown(dataFolder(env))
  if (env.platform === 'win32' && (known.installed?.names.length ?? 0) > 0) spareStopped(env)
  // Also when it is turned off: the sessions that were found before keep their label and their command.
  perch.sides = known.sides.map((each) =>
    env.platform === 'win32' ? distributionSide(each, env) : windowsSide(withProfile(each, env, config), env),
  )
  spellPointersWith((pointer, marker) => asStored(known.sides, pointer, env.platform, marker))
  const read = isOn ? perch.sides.filter(({ env: { home } }) => home) : []
  perch.roots = read.reduce((roots, side) => withRootsOf(roots, side, env), own.roots)
  perch.config = withHiddenThere(config, read, (path) => asStored(known.sides, path, env.platform))
  const signature = JSON.stringify(perch.roots.map(({ path, side, sharedWith }) => [path, (side ?? sharedWith)?.label]))
  checks.set(perch.roots, { at: Date.now(), signature, own })
  return last !== undefined && last.signature !== signature
}

/** Whoever points HOME elsewhere, as a test or a demo does, does not expect the real sessions of the other side. */
export function isTurnedOn({ home }: Environment, { wsl }: Config): boolean {
  if (wsl !== null) return wsl !== false
  try {
    return comparable(realFolder(userInfo().homedir)) === comparable(realFolder(home))
  } catch {
    return false
  }
}

function findSides(env: Environment): Known {
  const folder = dataFolder(env)
  const earlier = readKnown(folder)
  if (env.platform !== 'win32' && !existsSync(WSLPATH)) return earlier
  const known = (env.platform === 'win32' ? findDistributions : findWindows)(env, earlier, wantedIn(env))
  if (known !== earlier) saveCache(knownFile(folder), known)
  return known
}

function wantedIn({ home }: Environment): Wanted {
  const linux: Environment = { home, platform: 'linux', variables: {} }
  return {
    variables: ['XDG_CONFIG_HOME', ...CLIENTS.flatMap(({ rootVariable }) => rootVariable ?? [])],
    folders: CLIENTS.map((client) => relative(home, client.defaultRoot(linux)).replaceAll(sep, '/')),
  }
}

/** The config may name the profile, in either side's spelling. */
function withProfile(known: KnownSide, env: Environment, { wsl }: Config): KnownSide {
  if (typeof wsl !== 'string') return known
  const side = windowsSide(known, env)
  const home = side.there(recordedPath({ ...env, cwd: env.home }, side.here(wsl))) ?? null
  return comparable(home ?? '') === comparable(known.home ?? '') ? known : { ...known, home, variables: {} }
}

/** A folder that is this side's too is read once, as this side's. */
function withRootsOf(earlier: Root[], side: Side, env: Environment): Root[] {
  const roots = [...earlier]
  for (const client of CLIENTS) {
    const usual = activeRoot(client, side.env)
    const target = side.known.links[side.there(usual) ?? '']
    const path = target ? side.here(target) : usual
    const index = roots.findIndex((each) => each.client === client && isSameFolder(each.path, path, side))
    const same = roots[index]
    if (!same) roots.push({ client, path, label: null, side })
    // The config named it before perch would have found it, or gives it a label.
    else if (same.path === path && path !== activeRoot(client, env)) roots[index] = { ...same, side: same.side ?? side }
    else if (!same.side) roots[index] = { ...same, sharedWith: same.sharedWith ?? side }
  }
  return roots
}

/** A distribution's own links are known, so its disk is not touched for this. */
function isSameFolder(own: string, theirs: string, side: Side): boolean {
  if (comparable(own) === comparable(theirs)) return true
  const real = (path: string): string => comparable(realFolder(path))
  if (side.env.platform === 'win32') return real(own) === real(theirs)
  return real(own) === comparable(theirs)
}

/** Hides the other side's note takers, as the config does this side's, and the folders that it spells as that side does. */
function withHiddenThere(config: Config, sides: Side[], stored: (path: string) => string): Config {
  const folders = sides.flatMap(({ env }) => NOTE_TAKERS.map((taker) => taker.workFolder(taker.root(env))))
  const ofTakers = folders
    .filter((folder) => isMountDown(folder) || statOf(folder))
    .map((folder) => ({ folder, client: null, headless: null }))
  const respelled = config.hide.flatMap(({ folder, ...rule }) =>
    folder === null || stored(folder) === folder ? [] : { ...rule, folder: stored(folder) },
  )
  const rules = [...ofTakers, ...respelled]
  if (rules.length === 0) return config
  return {
    ...config,
    get hide() {
      return [...config.hide, ...rules]
    },
  }
}
