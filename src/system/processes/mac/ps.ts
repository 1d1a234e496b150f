// Runs Apple's ps and reads what it prints. The facts are from its source: adv_cmds, ps/print.c and ps/ps.c.
import { basename } from 'node:path'
import { ProbeFailed } from '../../../model/errors.ts'
import type { ProcessInfo } from '../../machine.ts'
import { probeOutput } from '../../programs/output.ts'

export interface Row {
  info: ProcessInfo
  uid: number
  isZombie: boolean
  /** It is in the foreground of its terminal. */
  isInFront: boolean
  /** The first argument, whole and still escaped. Empty where the arguments cannot be read. */
  program: string
  /** The other arguments and then the environment, each after a space, and still escaped. */
  rest: string
}

const TIMEOUT_MS = 3000
/** `comm` is cut at 16 bytes unless it is the last column, but no column is narrower than its header. */
const PROGRAM_WIDTH = 512
const COLUMNS = ['pid=', 'ppid=', 'uid=', 'state=', 'lstart=', 'tty=', `comm=${'_'.repeat(PROGRAM_WIDTH)}`, 'args=']
const ROW = /^ *(\d+) +(\d+) +(-?\d+) +(\S+) +\w+ (\w+ +\d+) ([\d:]+) (\d+) +(?=\S)(\S{8,}|.{8}) (.*)$/gm

/** Every process, with the environments that the system shows. */
export function listProcesses(): Row[] {
  const rows = parseRows(ps('-E', ...COLUMNS.flatMap((column) => ['-o', column])))
  if (!rows.some(({ info }) => info.pid === process.pid)) throw new ProbeFailed('ps left out processes')
  return rows
}

/** Each process's arguments without its environment, still escaped. */
export function listArguments(): Map<number, string> {
  const lines = ps('-o', 'pid=', '-o', 'args=').matchAll(/^ *(\d+) (.*)$/gm)
  return new Map([...lines].map(([, pid, line = '']) => [Number(pid), line]))
}

function ps(...args: string[]): string {
  return probeOutput('ps', ['-A', '-ww', ...args], TIMEOUT_MS)
}

export function parseRows(listing: string): Row[] {
  return [...listing.matchAll(ROW)].map(([, pid, parent, uid, state = '', day, time, year, tty = '', text = '']) => {
    const [first, line] = [text.slice(0, PROGRAM_WIDTH).trimEnd(), text.slice(PROGRAM_WIDTH + 1)]
    // In place of arguments that it cannot read, ps prints the program's name in brackets.
    const bracketed = line === first ? /^\((.*)\)$/.exec(first)?.[1] : undefined
    return {
      info: {
        pid: Number(pid),
        parent: Number(parent),
        name: unescaped(bracketed ?? basename(first)),
        startedAt: Date.parse(`${day} ${year} ${time} UTC`) || null,
        startedWithinMs: 1000,
        startTicks: null,
        tty: tty.startsWith('?') ? null : `/dev/${tty.trimEnd()}`,
      },
      uid: Number(uid),
      isZombie: state.startsWith('Z'),
      isInFront: state.includes('+'),
      program: bracketed === undefined ? first : '',
      rest: line.slice(first.length),
    }
  })
}

const HIGH_BYTE = /M-[!-~]|M\^[@-_?]|\\240/g
const HIGH_BYTES = new RegExp(`(?:${HIGH_BYTE.source}){2,}`, 'g')

/**
 * In the C locale, vis(3) spells each byte of a character that is not ASCII: é is `M-CM-)`. It marks no such spelling
 * off from the same letters in a name, so only those that make UTF-8 count.
 */
export function unescaped(text: string): string {
  const byteOf = (spelled: string): number =>
    spelled === '\\240' ? 0xa0 : 0x80 + (spelled.charCodeAt(2) ^ (spelled[1] === '^' ? 0x40 : 0))
  return text
    .replace(HIGH_BYTES, (run) => {
      const decoded = Buffer.from((run.match(HIGH_BYTE) ?? []).map(byteOf)).toString()
      return decoded.includes('\ufffd') ? run : decoded
    })
    .replace(/\\01([12])/g, (_, last) => (last === '1' ? '\t' : '\n'))
}
