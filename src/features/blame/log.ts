// Reads what `git log --patch` and `git blame --porcelain` print.

export interface FilePatch {
  path: string
  renamedFrom: string | undefined
  isNew: boolean
  /** Its hunks. */
  diff: string
}

export interface LoggedPatch {
  sha: string
  parents: string[]
  authoredAt: number
  committedAt: number
  subject: string
  files: FilePatch[]
}

/** No line of a patch begins with a NUL. The message's body, and so any trailer, is never asked for. */
export const LOG_FORMAT = '--format=%x00%H %at %ct %P%x09%s'

export function parseLog(log: string): LoggedPatch[] {
  return `\n${log}`
    .split('\n\0')
    .slice(1)
    .map((entry) => {
      const [head = ''] = entry.split('\n', 1)
      const tab = head.indexOf('\t')
      const [sha = '', authored, committed, ...parents] = head.slice(0, tab).trim().split(' ')
      const [authoredAt, committedAt] = [Number(authored) * 1000, Number(committed) * 1000]
      return { sha, parents, authoredAt, committedAt, subject: head.slice(tab).trim(), files: parsePatch(entry) }
    })
}

export function parsePatch(patch: string): FilePatch[] {
  return `\n${patch}`
    .split(/\ndiff --(?:git|cc) /)
    .slice(1)
    .flatMap(filePatch)
}

function filePatch(section: string): FilePatch | [] {
  const start = section.indexOf('\n@@')
  const header = (start < 0 ? section : section.slice(0, start)).split('\n')
  const field = (name: string): string | undefined => {
    const line = header.find((each) => each.startsWith(name))
    return line && unquoted(line.slice(name.length).replace(/\t$/, ''))
  }
  const named = (name: string): string | undefined => field(name)?.match(/^[ab]\/(.*)/s)?.[1]
  const path = field('rename to ') ?? named('+++ ') ?? named('--- ')
  const diff = start < 0 ? '' : section.slice(start + 1)
  return path ? { path, renamedFrom: field('rename from '), isNew: field('new file') !== undefined, diff } : []
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

/** Git quotes a name with a control character, a quote or a backslash as C does. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name
  return name
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    )
}

/** Stands for the hash of the working tree's revision. */
export const UNCOMMITTED = 'uncommitted'

interface BlamedLine {
  text: string
  /** The commit that added it, or `UNCOMMITTED`, and its number there. */
  sha: string
  number: number
}

export interface Blamed {
  lines: BlamedLine[]
  /** Those that the file has had. */
  names: string[]
  /** The commit that added the file, if a line of it is left. */
  root: { sha: string; at: number } | undefined
}

export function parseBlame(porcelain: string): Blamed {
  const lines: BlamedLine[] = []
  const names = new Set<string>()
  /** The times of the commits that have no version of the file before them. */
  const roots = new Map<string, number>()
  let origin = { sha: '', number: 0 }
  for (const line of porcelain.split('\n')) {
    if (line.startsWith('\t')) {
      lines.push({ ...origin, text: line.slice(1) })
      continue
    }
    const [, sha, number] = /^([\da-f]{40,64}) (\d+) /.exec(line) ?? []
    const name = /^(?:filename|previous \w+) (.*)/s.exec(line)?.[1]
    if (sha) origin = { sha: /[^0]/.test(sha) ? sha : UNCOMMITTED, number: Number(number) }
    else if (name) names.add(unquoted(name))
    if (line.startsWith('committer-time ')) roots.set(origin.sha, Number(line.split(' ')[1]) * 1000)
    else if (line.startsWith('previous ')) roots.delete(origin.sha)
  }
  const [root] = [...roots].map(([sha, at]) => ({ sha, at }))
  return { lines, names: [...names], root }
}
