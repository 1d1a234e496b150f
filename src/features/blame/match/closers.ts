// Without white space, one closing brace equals the next, and git may call the wrong one new. It is its block's.
import type { Credit } from './align.ts'
import { isDistinctive, keyOf } from './hunks.ts'
import type { FileEdit } from './written.ts'

export interface CreditedLine<Edit extends FileEdit> {
  text: string
  credit: Credit<Edit> | undefined
}

const CLOSER = /^\s*(?:[}\])]|<\/|(?:end|fi|done|esac)\b)/
const MAX_DISTANCE = 200

/** Where an edit has the end of somebody else's block and lacks that of its own, the two change places. */
export function pairClosers<Edit extends FileEdit>(lines: CreditedLine<Edit>[]): void {
  const openers = openersOf(lines)
  const editAt = (index: number | undefined): Edit | undefined => lines[index ?? -1]?.credit?.edit
  lines.forEach((line, index) => {
    const [edit, key] = [editAt(index), keyOf(line.text)]
    if (!edit || !openers.has(index) || editAt(openers.get(index)) === edit) return
    for (const step of [-1, 1]) {
      for (let at = index + step; Math.abs(at - index) <= MAX_DISTANCE; at += step) {
        const other = lines[at]
        if (!other) break
        if (editAt(at) === edit) continue
        if (editAt(openers.get(at)) === edit && keyOf(other.text) === key) {
          ;[line.credit, other.credit] = [other.credit, line.credit]
          return
        }
        if (isDistinctive(other) && !openers.has(at)) break
      }
    }
  })
}

/** For each line that closes a block: the last one before it that is indented as much, with none less in between. */
function openersOf(lines: { text: string }[]): Map<number, number> {
  const openers = new Map<number, number>()
  const open: { index: number; indent: number }[] = []
  lines.forEach(({ text }, index) => {
    const indent = text.search(/\S/)
    if (indent < 0) return
    while ((open.at(-1)?.indent ?? -1) > indent) open.pop()
    const opener = open.at(-1)?.indent === indent ? open.pop() : undefined
    if (opener && CLOSER.test(text)) openers.set(index, opener.index)
    open.push({ index, indent })
  })
  return openers
}
