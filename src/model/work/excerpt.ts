// What is kept of a failed command's output: the lines that say what went wrong, wherever they stand, and its end.
import { LIMITS } from '../limits.ts'
import { maskLines, storable } from '../secrets.ts'
import { clip, inert } from '../text.ts'

/** Names a fault: `TypeError: …`, `error[E0308]`, `--- FAIL`, a failed assertion. */
const FAULT =
  /(?:Error|Exception|ERROR|\berror|\b[Ff]atal|FATAL|\bpanic)(?:[:\]]| ?\[| TS\d| [A-Z]+\d)|\bFAIL|\(fail\)|\bnot ok\b|[✗✖✘×●] |\bpanicked\b|\bTraceback\b|\b[Aa]ssertion|^E {2,}|\b(?:Expected|Received)\b|\.\w{1,4}:\d+:\d+: (?!warning|note)/gm
/** May name one. */
const HINT =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could not|unable|denied|refused|rejected|not found|no such|invalid|missing|unexpected|expected|timed out|conflict)\b/gi
const PASSING = /^\s*(?:\S+: )?(?:[✓✔√]|ok\b|\(pass\)|PASS|--- PASS|=== RUN|# Subtest)|\.\.\. ok$| PASSED\b/
const NOISE = /^\s*(?:$|at .*(?:node:|node_modules)|[-=_~^⎯─━.]{3,}\s*$|duration_ms:|type: 'test')/

const LINE_CHARS = 300
const [FIRST_LINES, LAST_LINES, LINES_AFTER_FAULT] = [3, 12, 5]
/** Of each pattern. No more would fit. */
const MAX_MATCHES = 40
/** An output up to this long is masked whole. */
const STRETCH_CHARS = 32_000
/** Of a longer one: how many stretches are taken, and how many matches are looked at to find them. */
const [MAX_STRETCHES, MAX_TRIES] = [4, 20_000]
/** Masked on both sides of a line, since a secret may be known only by its neighbours, as a private key's lines are. */
const MARGIN_CHARS = 8000
const GAP = '…'

export function excerptOf(output: string): string {
  const text = maskLines(inert(stretchesOf(output).replace(/\r(?!\n)/g, '\n'))).trim()
  if (text.length <= LIMITS.outputChars) return text.toWellFormed()
  const lines = text.split('\n')
  const chosen = new Map<number, string>()
  const seen = new Set<string>()
  let room = LIMITS.outputChars - GAP.length - 1
  /** Takes lines while more than `spared` of the room is left. */
  const take = (indexes: number[], spared: number): void => {
    for (const index of indexes) {
      const line = shortLine(lines[index] ?? '')
      if (NOISE.test(line) || seen.has(line)) continue
      const cost = line.length + 1 + (chosen.has(index - 1) ? 0 : GAP.length + 1)
      if (room - cost < spared * LIMITS.outputChars) return
      chosen.set(index, line)
      seen.add(line)
      room -= cost
    }
  }
  const fromEnd = lines.map((_, index) => lines.length - 1 - index)
  const faults = linesWith(FAULT, lines)
  const following = (index: number): number[] =>
    Array.from({ length: LINES_AFTER_FAULT }, (_, step) => index + step + 1).filter(
      (at) => !PASSING.test(lines[at] ?? ''),
    )
  take(fromEnd.slice(0, LAST_LINES), 0.8)
  take(
    faults.slice(0, 3).flatMap((index) => [index, ...following(index)]),
    0.45,
  )
  take(faults, 0.25)
  take(linesWith(HINT, lines), 0.15)
  take(fromEnd.slice(-FIRST_LINES).reverse(), 0.05)
  take(faults.flatMap(following), 0)
  take(fromEnd, 0)

  const kept: string[] = []
  let previous = -1
  for (const [index, line] of [...chosen].sort(([a], [b]) => a - b)) {
    if (index > previous + 1 && lines.slice(previous + 1, index).some((each) => each.trim())) kept.push(GAP)
    kept.push(line)
    previous = index
  }
  // Lines that now stand together may read as a secret.
  return storable(kept.join('\n'), LIMITS.outputChars)
}

/** A long line keeps its start, and the words around its fault. It is masked already, so it may be cut anywhere. */
function shortLine(whole: string): string {
  const line = whole.trimEnd()
  if (line.length <= LINE_CHARS) return line
  const [fault, half] = [line.search(FAULT), LINE_CHARS / 2]
  const at = fault < 0 ? line.search(HINT) : fault
  return clip(at < half ? line : clip(line, half / 3) + line.slice(at - half / 3), LINE_CHARS)
}

function linesWith(pattern: RegExp, lines: string[]): number[] {
  const found: number[] = []
  for (let index = 0; index < lines.length && found.length < MAX_MATCHES; index++) {
    const line = lines[index] ?? ''
    if (line.search(pattern) >= 0 && !PASSING.test(line)) found.push(index)
  }
  return found
}

/** Of a long output: its start, its end and the surroundings of its first faults, each masked before it is cut out. */
function stretchesOf(output: string): string {
  if (output.length <= STRETCH_CHARS) return output
  const reach = STRETCH_CHARS / 8
  const spans: [start: number, end: number][] = [[0, reach]]
  const lastStart = output.length - 2 * reach
  for (const pattern of [FAULT, HINT]) {
    pattern.lastIndex = reach
    for (let tries = 0; tries < MAX_TRIES && spans.length <= MAX_STRETCHES; tries++) {
      const match = pattern.exec(output)
      if (!match || match.index >= lastStart) break
      const before = output.slice(match.index - LINE_CHARS, match.index + match[0].length)
      if (!PASSING.test(inert(before.slice(before.lastIndexOf('\n') + 1)))) {
        const start = Math.max(match.index - LINE_CHARS, spans.at(-1)?.[1] ?? 0)
        spans.push([start, Math.min(match.index + reach, lastStart)])
        pattern.lastIndex = match.index + reach
      } else pattern.lastIndex = output.indexOf('\n', match.index) + 1 || output.length
    }
    if (spans.length > 1) break
  }
  spans.push([lastStart, output.length])
  return spans.map(([start, end]) => maskedSpan(output, start, end)).join(`\n${GAP}\n`)
}

/** The lines that the span touches. What is kept of a longer line begins a margin away from where it was cut. */
function maskedSpan(output: string, start: number, end: number): string {
  const [from, to] = [Math.max(0, start - MARGIN_CHARS), Math.min(output.length, end + MARGIN_CHARS)]
  const linesIn = (text: string): number => inert(text).split('\n').length - 1
  const lines = maskLines(inert(output.slice(from, to))).split('\n')
  const [first, last] = [linesIn(output.slice(from, start)), linesIn(output.slice(from, end))]
  const beyond = (line = ''): number => Math.min(line.length, MARGIN_CHARS / 2)
  // The word at a cut may be half of a secret, which no rule would know.
  if (from > 0) lines[0] = (lines[0] ?? '').replace(/^\S*/, '').slice(beyond(lines[0]))
  if (to < output.length) {
    const line = lines.pop() ?? ''
    lines.push(line.slice(0, Math.max(0, Math.min(line.lastIndexOf(' '), line.length - beyond(line)))))
  }
  return lines.slice(first, last + 1).join('\n')
}
