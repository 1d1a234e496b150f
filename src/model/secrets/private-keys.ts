// A private key is masked as far as its body goes, so a text that only mentions the header loses nothing.
import { anyOf, isRandom, matchAt, type Span } from './values.ts'

const START = anyOf(
  [
    /-{4,5} ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/,
    // PuTTY's format, and bodies pasted without their header: PKCS #1, PKCS #8 and OpenSSH.
    /(?<=Private-Lines: \d{1,3})\r?\n/,
    /(?=MII[\w+/]{3}IBA(?:AKC|DANBgkqhkiG9w0)|b3BlbnNzaC1rZXktdjE)/,
  ],
  'g',
)
const HINTS = ['PRIVATE KEY', 'Private-Lines', 'MII', 'BlbnNzaC1']
/** Between two lines of a body: line ends, also escaped, and what code, quoting, a diff or a numbered listing adds. */
const GAP = /(?:\\{1,4}[nr]|%0[AD]|\d{1,6}[\t→:|]|\+(?=\s)|\/\/ |\.{3}|-(?!-)|[\s"'`,>#*\\]){0,120}/y
const ARMOR_HEADER = /(?:Proc-Type|DEK-Info): [\w,-]{1,80}|(?:Version|Comment): (?:(?!--)[^\n\\]){1,100}/y
const LINE = /(?:[A-Za-z\d+/=]|\\\/){1,4096}/y
const FOOTER = /-{4,6} ?END [A-Z\d ]{0,50}-{4,5}/y
const FULL_LINE_CHARS = 32

export function findPrivateKeys(text: string, spans: Span[]): void {
  if (!HINTS.some((hint) => text.includes(hint))) return
  for (let start = matchAt(START, text, 0); start; ) {
    const body = start.index + start[0].length
    const end = bodyEnd(text, body)
    if (end > body) spans.push([start[0].startsWith('-') ? start.index : body, end])
    start = matchAt(START, text, Math.max(end, start.index + 1))
  }
}

function bodyEnd(text: string, start: number): number {
  let [at, end, shortLines] = [start, start, 0]
  // A last line, and then a checksum, may be short enough to pass for words. Only a footer tells that they are not.
  while (shortLines < 4) {
    at += matchAt(GAP, text, at)?.[0].length ?? 0
    const footer = matchAt(FOOTER, text, at)
    if (footer) return end > start ? at + footer[0].length : start
    const header = end === start ? matchAt(ARMOR_HEADER, text, at) : null
    const line = (header ?? matchAt(LINE, text, at))?.[0]
    if (!line) break
    at += line.length
    if (header) continue
    if (shortLines === 0 && isBody(line, end > start)) end = at
    else if (end > start) shortLines++
    else break
  }
  return end
}

function isBody(line: string, hasBegun: boolean): boolean {
  if (line.length >= FULL_LINE_CHARS) return isRandom(line) || !/^\/|x{8}|X{8}/.test(line)
  if (hasBegun) return /[A-Za-z\d+/]==?$/.test(line) || (line.length >= 6 && isRandom(line))
  return line.length >= 16 && isRandom(line)
}
