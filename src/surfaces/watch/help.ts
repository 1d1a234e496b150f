import { linesOf } from './state.ts'

const KEY_COLUMNS = 8
const HELP: [string, string][] = [
  ['↑ ↓ j k', 'select; so does a click'],
  ['1 2 3 …', 'select by number'],
  ['tab', 'the next that needs you'],
  ['enter', 'jump to its terminal'],
  ['r', 'review what it did'],
  ['s', 'snooze it, or wake it'],
  ['d', 'dismiss "done" or "failed"'],
  ['x', 'clear one that is not really open'],
  ['?', 'this help'],
  ['q', 'quit'],
]

/** The keys, and what they do. */
export function helpLines(width: number): [string, string][] {
  return HELP.flatMap(([keys, does]) =>
    linesOf(does, width - KEY_COLUMNS - 2).map((line, at): [string, string] => [
      ` ${at === 0 ? keys : ''}`.padEnd(KEY_COLUMNS + 2),
      line,
    ]),
  )
}
