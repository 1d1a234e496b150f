// The review's checks. The last of each kind leads, since an earlier failure may have been mended under another command.
import { grouped } from '../../../model/conversation/item.ts'
import type { Check } from '../../../model/work/work.ts'
import { fitted } from '../../../ui/terminal/columns.ts'
import { type Span, widthOfSpans } from '../../../ui/terminal/spans.ts'
import { leadingChecks } from '../review.ts'
import { hanging, type Row, type Shown } from './rows.ts'
import { type Context, more, note, type Section } from './sections.ts'

/** Of one check's output, on a screen that is short of room. */
const OUTPUT_ROWS = { least: 2, most: 4 }
const GUTTER = '  │ '

/** From the lines that say what went wrong to those that only say that something did. */
const TELLING = [
  /\w(?:Error|Exception)\b|\berror(?:\[\w+\]| TS\d+)?: +\w|^E {2,}\S|\bpanic(?:ked)?\b|^\S+\.\w+[:(]\d+[:,].* \w/i,
  /^(?:--- )?(?:FAIL(?:ED)?:? |not ok\b|[✗✖×✕●] )|\b(?:expected|received|actual)\b/i,
  /\b[1-9]\d* (?:failed|failing|errors?|problems?)\b|\bfail(?:ed|ures)?:? [1-9]/i,
]
/** A line of the next degree goes before the second of this one, so that a few lines tell different things. */
const DEGREE_COST = 0.6
const STACK_FRAME = /^at .*:\d+/

/** At most `count` lines of an excerpt, in their order. If none tells of a fault, its last ones. */
export function tellingLines(output: string, count: number): string[] {
  const lines = [...new Set(output.split('\n').map((line) => line.trim()))].filter((line) => /[\p{L}\d]/u.test(line))
  const degrees = grouped(lines, (line) => TELLING.find((each) => !STACK_FRAME.test(line) && each.test(line))?.source)
  const ranked = TELLING.flatMap(({ source }, degree) =>
    (degrees.get(source) ?? []).map((line, place) => ({ line, cost: place + degree * DEGREE_COST })),
  ).sort((a, b) => a.cost - b.cost)
  const best = new Set(ranked.slice(0, count).map(({ line }) => line))
  return best.size > 0 ? lines.filter((line) => best.has(line)) : lines.slice(-count)
}

export function checks({ checks: all, concerns, source, isPartial }: Shown, context: Context): Section {
  if (all.length === 0 && source === null)
    return note('checks', 'none recorded: perch has no transcript of it', context)
  if (all.length === 0 && isPartial) return note('checks', 'none recorded', context)
  if (all.length === 0) return note('checks', 'it ran no checks (tests, types, lint or build)', context)
  const { palette, width } = context
  const latest = leadingChecks(all, concerns)
  const gravity = (check: Check): number => (latest.has(check) ? [true, null, false].indexOf(check.passed) + 1 : 0)
  const ordered = all.toReversed().sort((a, b) => gravity(b) - gravity(a))
  const failed = ordered.filter((check) => latest.has(check) && check.output)
  const gutter: Span = [GUTTER, palette.dim]
  const outputRows = ({ output }: Check): Row[] =>
    (output?.split('\n') ?? []).flatMap((line) => hanging([gutter], line.replaceAll('\t', '  ').trimEnd(), width))
  return {
    label: 'checks',
    weight: failed.length > 0 ? 7 : 5,
    whole: ordered.flatMap((check) => [checkRow(check, context), ...outputRows(check)]),
    folded(height) {
      // Why a check failed goes before the checks that passed, and those before older runs. One row is for the count.
      const leading = Math.min(latest.size + 1, height - OUTPUT_ROWS.least * failed.length)
      const forLines = Math.min(height, Math.max(failed.length + 1, leading, height - OUTPUT_ROWS.most * failed.length))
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
