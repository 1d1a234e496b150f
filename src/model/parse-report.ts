// What a parser noticed about a file, for `perch doctor`. It goes into bug reports, so it holds names and shapes and
// never a value.
import type { FileEvent } from './events.ts'
import { isObject, type Json } from './json.ts'

export interface UnknownRecord {
  name: string
  /** The client's version, if the file gives it. */
  version: string | null
  count: number
  /** The shape of the first such record. */
  shape: string
  isConversation?: true
}

export interface ParseReport {
  /** The client's version that wrote the latest records. */
  version?: string
  skipped?: string
  unknown?: UnknownRecord[]
}

const VERSION = /^\d{1,9}(?:\.\d{1,9}){1,3}/
/** Neither pattern matches a path, or the name of one of the user's MCP tools. */
const NAME = /^(?!.*__)\w[\w.-]{0,59}(?:\/\w[\w.-]{0,59}){0,2}$/
const KEY = /^(?!.*__)[A-Za-z_$][\w$]{0,39}$/
const OTHER_NAME = '(other)'
const NAMES_KEPT = 20
const SHAPE = { depth: 4, keys: 24, items: 3, chars: 600 }
/** An object with one of these keys, or under one of those, is a record. Any other may be keyed by the user's words. */
const TAGS = ['type', 'subtype', 'role', 'kind']
const ENVELOPES = new Set(['payload', 'data', 'message', 'attachment', 'info'])

export function addToReport(report: ParseReport, event: FileEvent): void {
  if (event.type === 'skipped') report.skipped = event.reason
  else if (event.type === 'writtenBy') {
    // A build's own suffix can be a host's or a branch's name.
    report.version = VERSION.exec(event.version)?.[0] ?? report.version
  } else {
    report.unknown ??= []
    const version = report.version ?? null
    const named = (name: string): UnknownRecord | undefined =>
      report.unknown?.find((each) => each.name === name && each.version === version)
    const hasName = NAME.test(event.name) && (report.unknown.length < NAMES_KEPT || named(event.name))
    const name = hasName ? event.name : OTHER_NAME
    const known = named(name)
    if (known) known.count++
    else
      report.unknown.push({
        name,
        version,
        count: 1,
        shape: shapeOf(event.record),
        ...(event.isConversation && { isConversation: true }),
      })
  }
}

/** For a source that is read in pieces that may overlap, as a database is. The counts are then lower bounds. */
export function mergedReports(latest: ParseReport, earlier: ParseReport): ParseReport {
  const byName = new Map<string, UnknownRecord>()
  for (const each of [...(earlier.unknown ?? []), ...(latest.unknown ?? [])]) {
    const key = `${each.name} ${each.version}`
    if (each.count > (byName.get(key)?.count ?? 0)) byName.set(key, each)
  }
  const version = [latest.version ?? [], earlier.version ?? []].flat().sort(compareVersions).at(-1)
  return { ...latest, ...(version && { version }), ...(byName.size > 0 && { unknown: [...byName.values()] }) }
}

/** Numerically, so that 1.10 comes after 1.9. */
export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true })
}

/** Such as `{type: string, payload: {text: string, items: [number]}}`. */
export function shapeOf(record: Json): string {
  const shape = shapeAt(record, 0, true)
  return shape.length > SHAPE.chars ? `${shape.slice(0, SHAPE.chars)}…` : shape
}

function shapeAt(value: unknown, depth: number, isRecord = false): string {
  if (Array.isArray(value)) {
    const items = depth < SHAPE.depth ? value.slice(0, SHAPE.items) : []
    return `[${[...new Set(items.map((item) => shapeAt(item, depth + 1)))].join(' | ')}]`
  }
  if (!isObject(value)) return value === null ? 'null' : typeof value
  const mayBeMap = !isRecord || Object.values(value).every((each) => typeof each === 'object')
  if (depth >= SHAPE.depth || (mayBeMap && !TAGS.some((tag) => typeof value[tag] === 'string'))) return 'object'
  const fields = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .slice(0, SHAPE.keys)
    .map(([key, each]) => `${KEY.test(key) ? key : '*'}: ${shapeAt(each, depth + 1, ENVELOPES.has(key))}`)
  return `{${[...new Set(fields)].join(', ')}}`
}
