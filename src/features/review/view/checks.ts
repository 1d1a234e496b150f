// The review's checks. The last of each kind leads, since an earlier failure may have been mended under another command.
import type { Check } from '../../../model/work/work.ts'
import { fitted } from '../../../ui/terminal/columns.ts'
import { type Span, widthOfSpans } from '../../../ui/terminal/spans.ts'
import { hanging, type Row, type Shown } from './rows.ts'
import { type Context, more, note, type Section } from './sections.ts'

/** The most rows of one check's output on a screen that is short of room. */
const OUTPUT_ROWS = 4
const GUTTER = '  │ '

/** From the lines that say what went wrong to those that only say that something did. */
const TELLING = [
  /\w(?:Error|Exception)\b|\berror(?:\[\w+\]| TS\d+)?:|^\s*E {2,}\S|\bpanic(?:ked)?\b|^\s*\S+\.\w+[:(]\d+[:,].* \w/i,
  /^\s*(?:--- )?(?:FAIL(?:ED)?\b|not ok\b|[✗✖×✕●] )|\b(?:expected|received|actual)\b/i,
  /\b[1-9]\d* (?:failed|failing|errors?|problems?)\b|\bfail(?:ed|ures)?:? [1-9]/i,
  /\b(?:error|fail)/i,
]

/** `count` lines of an excerpt, in their order: some of each degree of telling, and else its last. */
export function tellingLines(output: string, count: number): string[] {
  const lines = [...new Set(output.split('\n').map((line) => line.trim()))].filter((line) => /[\p{L}\d]/u.test(line))
  const taken = TELLING.map(() => 0)
  const scored = lines.map((line, index) => {
    const degree = /^at .*:\d+/.test(line) ? -1 : TELLING.findIndex((pattern) => pattern.test(line))
    if (degree < 0) return { line, index, score: 2 * lines.length + TELLING.length * 4 - index }
    taken[degree] = (taken[degree] ?? 0) + 1
    return { line, index, score: Math.min(taken[degree], lines.length) + degree * (degree === 3 ? 2 : 0.6) }
  })
  const best = scored.sort((a, b) => a.score - b.score).slice(0, count)
  return best.sort((a, b) => a.index - b.index).map(({ line }) => line)
}

export function checks({ checks: all, source }: Shown, context: Context): Section {
  if (all.length === 0 && source === null)
    return note('checks', 'none recorded: perch has no transcript of it', context)
  if (all.length === 0) return note('checks', 'it ran no checks (tests, types, lint or build)', context)
  const { palette, width } = context
  const latest = new Set(new Map(all.map((check) => [check.kind, check])).values())
  const gravity = (check: Check): number => (latest.has(check) ? [true, null, false].indexOf(check.passed) + 1 : 0)
  const ordered = all.toReversed().sort((a, b) => gravity(b) - gravity(a))
  const gutter: Span = [GUTTER, palette.dim]
  const outputRows = ({ output }: Check): Row[] =>
    (output?.split('\n') ?? []).flatMap((line) => hanging([gutter], line.replaceAll('\t', '  ').trimEnd(), width))
  return {
    label: 'checks',
    weight: 5,
    whole: ordered.flatMap((check) => [checkRow(check, context), ...outputRows(check)]),
    folded(height) {
      const failed = ordered.filter((check) => latest.has(check) && check.output)
      const forLines = Math.max(Math.min(height, latest.size + 1), height - OUTPUT_ROWS * failed.length)
      const shown = ordered.slice(0, ordered.length <= forLines ? forLines : Math.max(1, forLines - 1))
      const rest: Row[] =
        shown.length < ordered.length && height > 1 ? [[more(ordered.length - shown.length, context)]] : []
      let [spare, waiting] = [height - shown.length - rest.length, failed.length]
      const rows = shown.flatMap((check): Row[] => {
        const share = failed.includes(check) ? Math.ceil(spare / waiting--) : 0
        const lines = share > 0 ? tellingLines(check.output ?? '', share) : []
        spare -= lines.length
        return [checkRow(check, context), ...lines.map((line): Row => [gutter, [line]])]
      })
      return [...rows, ...rest]
    },
  }
}

function checkRow({ passed, name, editedSince }: Check, { palette, width }: Context): Row {
  const { dim, green, red, yellow } = palette
  const verdict: Span =
    passed === null ? ['? unknown  ', yellow] : passed ? ['✓ passed   ', green] : ['✗ failed   ', red]
  const since: Span[] = editedSince ? [['  edited since', dim]] : []
  return [verdict, [fitted(name, width - widthOfSpans([verdict, ...since]))], ...since]
}
