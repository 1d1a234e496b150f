// Which sessions pass a search's filters, and the config's rules for hiding.
import { comparable, ignoresCase, isWithin } from '../../model/paths.ts'
import type { Filter } from '../api.ts'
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

export interface RowFilter extends Filter {
  /** Leaves out the sessions that these rules hide. */
  hide?: readonly HideRule[]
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
  if (filter.since !== undefined) where('updated_at >= ?', filter.since)
  if (filter.project) where(`json_array(cwd, project_path) ${oneOf}`, JSON.stringify(placesIn(store, filter.project)))
  if (filter.file) where(`key ${oneOf}`, JSON.stringify(writesTo(store, filter.file).map(([session]) => session)))
  if (filter.except?.length) {
    const keys = filter.except.flatMap(({ client, id }) => knownSessionKey(store, client, id) ?? [])
    where(`key NOT ${oneOf}`, JSON.stringify(keys))
  }
  if (filter.hide?.length)
    where(`json_array(${HIDEABLE}) NOT ${oneOf}`, JSON.stringify(hiddenKinds(store, filter.hide)))
  const ordered = `SELECT key FROM sessions WHERE ${conditions.join(' AND ')} ORDER BY updated_at DESC, key DESC LIMIT ?`
  return store.list(`SELECT json_group_array(key) FROM (${ordered})`, ...values, limit)
}

const HIDEABLE = 'client, cwd, project_path, headless'

function hiddenKinds(store: Store, rules: readonly HideRule[]): string[] {
  const kinds = store.all<Hideable & { kind: string }>(`SELECT DISTINCT json_array(${HIDEABLE}) AS kind, client, cwd,
    project_path AS projectPath, headless FROM sessions`)
  return kinds.filter((each) => isHidden(rules, each)).map(({ kind }) => kind)
}

/** Where a project's sessions ran, each repository before its other folders. */
export function foldersOf(store: Store, project: NonNullable<Filter['project']>): string[] {
  const places = placesIn(store, project).map((both): string[] => JSON.parse(both))
  const folders = [project.path, ...places.map(([, path]) => path), ...places.map(([cwd]) => cwd)]
  return [...new Set(folders.flatMap((folder) => folder ?? []))]
}

/** Compared here and not in SQL, which knows nothing of Unicode forms or of Windows' spellings. */
function placesIn(store: Store, project: NonNullable<Filter['project']>): string[] {
  type Place = { both: string; cwd: string; path: string }
  const places = store.all<Place>(`SELECT DISTINCT json_array(cwd, project_path) AS both, cwd, project_path AS path
    FROM sessions WHERE cwd IS NOT NULL`)
  const plain = (text: string): string => text.normalize().toLowerCase().replaceAll('\\', '/')
  const matches = (folder: string): boolean =>
    (project.path !== undefined && isWithin(project.path, folder)) ||
    (project.name !== undefined && plain(folder).endsWith(`/${plain(project.name)}`))
  return places.filter(({ cwd, path }) => matches(cwd) || matches(path)).map(({ both }) => both)
}

/** The writes to `file`, as a `Filter` has it. A session may have several for one path. */
export function writesTo(store: Store, file: string): [session: number, path: string, at: number][] {
  // The longest stretch that every spelling shares narrows the rows in SQL.
  const [stretch = ''] = file
    .normalize()
    .split(/[^\w.-]/)
    .sort((a, b) => b.length - a.length)
  const sql = `SELECT json_group_array(json_array(${COUNTED_SESSION}, path, at))
    FROM writes JOIN parts ON parts.key = part WHERE path LIKE '%' || ? || '%'`
  const matches = isWriteTo(file)
  return store.list<[number, string, number]>(sql, stretch).filter(([, path]) => matches(path))
}

function isWriteTo(file: string): (path: string) => boolean {
  const wanted = comparable(file)
  const isAbsolute = /^([a-z]:)?\//.test(wanted)
  if (isAbsolute) {
    // As `isWithin`, with the folder spelled once for all the rows.
    const folder = wanted.replace(/\/?$/, '/')
    return (path) => `${comparable(path)}/`.startsWith(folder)
  }
  return (path) => {
    const spelled = `/${comparable(path)}/`
    const tail = `/${wanted.replaceAll('\\', '/')}/`
    return spelled.includes(ignoresCase(path) ? tail.toLowerCase() : tail)
  }
}
