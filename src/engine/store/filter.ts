// Which sessions pass a search's filters, and the config's rules for hiding.
import { comparable, ignoresCase, isWithin, lastName } from '../../model/paths.ts'
import { isCheckoutNamed, type Placed } from '../../model/state-words.ts'
import type { Filter, SessionName } from '../api.ts'
import { sessionsOnceOn, wasActiveBetween } from './active.ts'
import { COUNTED_SESSION, knownSessionKey } from './sessions.ts'
import type { Store, Value } from './store.ts'

/** Hides the sessions that match every field that is not null. */
export interface HideRule {
  folder: string | null
  client: string | null
  headless: boolean | null
}

export interface Hideable {
  client: string
  cwd: string | null
  projectPath: string | null
  headless: number
}

export function isHidden(rules: readonly HideRule[], session: Hideable): boolean {
  return rules.some(
    ({ folder, client, headless }) =>
      (client === null || client === session.client) &&
      (headless === null || headless === Boolean(session.headless)) &&
      (folder === null || [session.cwd, session.projectPath].some((path) => path && isWithin(folder, path))),
  )
}

/** Each gives a path as `comparable` does. */
export interface RepositoryPaths {
  /** The path that it would have in its repository's main checkout. */
  inMain(path: string): string
  /** The part of that below the top. Empty for the top itself, and outside every known project. */
  nameOf(path: string): string
  /** With symlinks resolved. */
  real(folder: string): string
}

const AS_RECORDED: RepositoryPaths = { inMain: comparable, nameOf: () => '', real: comparable }

export interface RowFilter extends Filter {
  /** Without it, paths are compared as they were recorded. */
  paths?: RepositoryPaths | undefined
  /** Leaves out the sessions that these rules hide. */
  hide?: readonly HideRule[]
  /** The sessions that have something of `without`. */
  exceptKeys?: number[] | undefined
  /** The open sessions whose checkouts are on `branch`, whatever they recorded. */
  nowOnBranch?: number[]
}

/** The keys of the listed sessions that pass, latest first. `among` narrows them further. */
export function filteredKeys(store: Store, filter: RowFilter, among: number[] | undefined, limit = -1): number[] {
  const conditions = ['listed']
  const values: Value[] = []
  const where = (condition: string, ...given: Value[]): void => {
    conditions.push(condition)
    values.push(...given)
  }
  const oneOf = 'IN (SELECT value FROM json_each(?))'
  if (among) where(`key ${oneOf}`, JSON.stringify(among))
  if (filter.client) where('client = ?', filter.client)
  if (filter.projectPath) where('project_path = ?', filter.projectPath)
  if (filter.since !== undefined) where('updated_at >= ?', filter.since)
  if (filter.until !== undefined) where('started_at < ?', filter.until)
  if (filter.branch) {
    const others = [...sessionsOnceOn(store, filter.branch), ...(filter.nowOnBranch ?? [])]
    where(`(branch = ? OR key ${oneOf})`, filter.branch, JSON.stringify(others))
  }
  const { project, checkout, file, paths = AS_RECORDED } = filter
  if (project) {
    // Whoever names a worktree means that one. The main checkout stands for them all.
    const isWorktree = project.path !== undefined && paths.inMain(project.path) !== paths.real(project.path)
    const places = placesIn(store, project, isWorktree ? { ...paths, inMain: paths.real } : paths)
    where(`json_array(cwd, project_path) ${oneOf}`, JSON.stringify(places))
  }
  if (checkout) where(`json_array(${CHECKOUT}) ${oneOf}`, JSON.stringify(checkoutsCalled(store, checkout, paths)))
  if (file) where(`key ${oneOf}`, JSON.stringify(writesTo(store, file, paths).map(([session]) => session)))
  const keysOf = (names: SessionName[]): string =>
    JSON.stringify(names.flatMap(({ client, id }) => knownSessionKey(store, client, id) ?? []))
  if (filter.only) where(`key ${oneOf}`, keysOf(filter.only))
  if (filter.except?.length) where(`key NOT ${oneOf}`, keysOf(filter.except))
  if (filter.exceptKeys?.length) where(`key NOT ${oneOf}`, JSON.stringify(filter.exceptKeys))
  if (filter.hide?.length)
    where(`json_array(${HIDEABLE}) NOT ${oneOf}`, JSON.stringify(hiddenKinds(store, filter.hide)))
  const { since, until } = filter
  if (since !== undefined && until !== undefined) {
    // Any other has its first or its last record in the period.
    const spanning = `SELECT json_group_array(key) FROM sessions
      WHERE ${conditions.join(' AND ')} AND started_at < ? AND updated_at >= ?`
    const keys = store.list<number>(spanning, ...values, since, until)
    where(`key NOT ${oneOf}`, JSON.stringify(keys.filter((key) => !wasActiveBetween(store, key, since, until))))
  }
  const ordered = `SELECT key FROM sessions WHERE ${conditions.join(' AND ')} ORDER BY updated_at DESC, key DESC LIMIT ?`
  return store.list(`SELECT json_group_array(key) FROM (${ordered})`, ...values, limit)
}

const HIDEABLE = 'client, cwd, project_path, headless'

function hiddenKinds(store: Store, rules: readonly HideRule[]): string[] {
  const kinds = store.all<Hideable & { kind: string }>(`SELECT DISTINCT json_array(${HIDEABLE}) AS kind, client, cwd,
    project_path AS projectPath, headless FROM sessions`)
  return kinds.filter((each) => isHidden(rules, each)).map(({ kind }) => kind)
}

const CHECKOUT = 'project, project_path, worktree, branch'

function checkoutsCalled(
  store: Store,
  { name, path }: NonNullable<Filter['checkout']>,
  paths: RepositoryPaths,
): string[] {
  const kinds = store.all<
    Placed & { kind: string; top: string | null }
  >(`SELECT DISTINCT json_array(${CHECKOUT}) AS kind,
    project, worktree, branch, coalesce(worktree, project_path) AS top FROM sessions`)
  const isAt = (top: string | null): boolean => !!path && !!top && paths.real(top) === comparable(path)
  return kinds.filter((each) => isCheckoutNamed(each, name) || isAt(each.top)).map(({ kind }) => kind)
}

/** Where a project's sessions ran, each repository before its other folders. */
export function foldersOf(store: Store, project: NonNullable<Filter['project']>): string[] {
  const places = placesIn(store, project, AS_RECORDED).map((both): string[] => JSON.parse(both))
  const folders = [project.path, ...places.map(([, path]) => path), ...places.map(([cwd]) => cwd)]
  return [...new Set(folders.flatMap((folder) => folder ?? []))]
}

/** Compared here and not in SQL, which knows nothing of Unicode forms or of Windows' spellings. */
function placesIn(store: Store, project: NonNullable<Filter['project']>, paths: RepositoryPaths): string[] {
  type Place = { both: string; cwd: string; path: string }
  const places = store.all<Place>(`SELECT DISTINCT json_array(cwd, project_path) AS both, cwd, project_path AS path
    FROM sessions WHERE cwd IS NOT NULL`)
  const plain = (text: string): string => text.normalize().toLowerCase().replaceAll('\\', '/')
  const isInside = project.path === undefined ? () => false : isAtOrBelow(project.path, paths)
  const matches = (folder: string): boolean =>
    isInside(folder) || (project.name !== undefined && plain(folder).endsWith(`/${plain(project.name)}`))
  return places.filter(({ cwd, path }) => matches(cwd) || matches(path)).map(({ both }) => both)
}

/** The writes to `file`, as a `Filter` has it. A session may have several for one path. */
export function writesTo(
  store: Store,
  file: string,
  paths = AS_RECORDED,
): [session: number, path: string, at: number][] {
  const isAbsolute = /^([a-z]:)?\//.test(comparable(file))
  const name = isAbsolute ? paths.nameOf(file) : lastName(file.replaceAll('\\', '/'))
  // A whole checkout's files have no name in common, so its project's sessions are looked through.
  const projects = name ? [] : placesIn(store, { path: file }, paths)
  const ofProjects = `OR session IN (SELECT key FROM sessions
    WHERE json_array(cwd, project_path) IN (SELECT value FROM json_each(?3)))`
  const sql = `SELECT json_group_array(json_array(${COUNTED_SESSION}, path, at))
    FROM writes JOIN parts ON parts.key = part WHERE path LIKE '%' || ?1 || '%' OR path LIKE '%' || ?2 || '%' ${ofProjects}`
  const stretches = [stretchOf(name || paths.inMain(file)), stretchOf(file)]
  const matches = isAbsolute ? isAtOrBelow(file, paths) : hasTail(file, paths)
  return store
    .list<[number, string, number]>(sql, ...stretches, JSON.stringify(projects))
    .filter(([, path]) => matches(path))
}

/** The longest stretch that every spelling shares, which narrows the rows in SQL. */
function stretchOf(path: string): string {
  const stretches = path.normalize().split(/[^\w.-]/)
  return stretches.reduce((longest, each) => (each.length > longest.length ? each : longest))
}

/** As `isWithin`, in any checkout, and with the folder spelled once for all the rows. */
function isAtOrBelow(folder: string, { inMain }: RepositoryPaths): (path: string) => boolean {
  const [asTyped, asMain] = [comparable(folder).replace(/\/?$/, '/'), inMain(folder).replace(/\/?$/, '/')]
  return (path) => `${comparable(path)}/`.startsWith(asTyped) || `${inMain(path)}/`.startsWith(asMain)
}

function hasTail(file: string, { inMain }: RepositoryPaths): (path: string) => boolean {
  const tail = `/${comparable(file).replaceAll('\\', '/')}/`
  return (path) => {
    const wanted = ignoresCase(path) ? tail.toLowerCase() : tail
    return `/${comparable(path)}/`.includes(wanted) || `/${inMain(path)}/`.includes(wanted)
  }
}
