// Runs Apple's lsof and reads what it prints. The facts are from its source: lsof's main.c, proc.c and misc.c.
import { ProbeFailed } from '../../../model/errors.ts'
import { probeOutput } from '../../programs/output.ts'

export interface OpenFiles {
  cwd: string | null
  paths: string[]
}

const TIMEOUT_MS = 4000
/** It also ends with 1 when one of the processes has gone. */
const STATUSES = [0, 1]

/** By pid, since selecting by a file's name makes lsof go through every process. One that has gone has no files. */
export function listOpenFiles(pids: number[]): Map<number, OpenFiles> {
  // This process is always there, which tells "none of them" from a failure. -b keeps lsof off a dead mount.
  const asked = [...new Set([...pids, process.pid])]
  const found = parseOpenFiles(probeOutput('lsof', ['-bnPw', '-Fpfn', '-p', asked.join()], TIMEOUT_MS, STATUSES))
  if (!found.has(process.pid)) throw new ProbeFailed('lsof left out processes')
  return new Map(asked.map((pid) => [pid, found.get(pid) ?? { cwd: null, paths: [] }]))
}

export function parseOpenFiles(listing: string): Map<number, OpenFiles> {
  const found = new Map<number, OpenFiles>()
  let files: OpenFiles = { cwd: null, paths: [] }
  let descriptor = ''
  for (const line of listing.split('\n')) {
    if (line.startsWith('p')) {
      files = { cwd: null, paths: [] }
      found.set(Number(line.slice(1)), files)
    } else if (line.startsWith('f')) descriptor = line.slice(1)
    // Any other name is a socket's, a pipe's or an error's.
    else if (line.startsWith('n/')) {
      if (descriptor === 'cwd') files.cwd = unescaped(line.slice(1))
      else if (/^\d/.test(descriptor)) files.paths.push(unescaped(line.slice(1)))
    }
  }
  return found
}

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' }

/** lsof writes a backslash, and whatever it takes to be unprintable, as C does. */
function unescaped(name: string): string {
  return name.replace(
    /\\([bfnrt\\])|(?:\\x[\da-f]{2})+/g,
    (bytes, letter) => ESCAPES[letter] ?? Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString(),
  )
}
