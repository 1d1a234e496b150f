// An edit's lines as perch keeps them: counted, bounded and masked.
import type { Change } from '../events.ts'
import { LIMITS } from '../limits.ts'
import { MASK, maskLines } from '../secrets.ts'
import { isSecretFile } from './secret-files.ts'

export interface KeptLines {
  added: number
  removed: number
  /** `text` is the file itself, and not hunks. */
  isWhole?: true
  isCut?: true
  /** Absent for a file of secrets. */
  text?: string
}

export function keptLines(path: string, change: Change): KeptLines {
  const isWhole = 'content' in change
  const whole = isWhole ? change.content : change.diff
  const kept: KeptLines = isWhole
    ? { added: lineCount(whole), removed: 0, isWhole }
    : { added: countOf(`\n${whole}`, '\n+'), removed: countOf(`\n${whole}`, '\n-') }
  if (isSecretFile(path)) return kept
  // At a line's end, so that no secret is cut in two.
  const text = whole.length > LIMITS.editChars ? whole.slice(0, whole.lastIndexOf('\n', LIMITS.editChars) + 1) : whole
  if (text.length < whole.length) kept.isCut = true
  kept.text = maskedText(text, isWhole).toWellFormed()
  return kept
}

export function maskedText(text: string, isWhole: boolean): string {
  return isWhole ? maskLines(text) : maskedDiff(text)
}

/** Hunks may show the middle of a private key without its header, so any two full lines of Base64 are taken for that. */
const KEY_BODY =
  /^(?:[ \t"'`]{0,40}(?=[\w+/]{0,60}[a-z])(?=[\w+/]{0,60}[A-Z])(?=[\w+/]{0,60}\d)[A-Za-z\d+/=]{60,76}(?:\\n)?[ "'`,+\\\r]{0,6}(?:\n|$)){2,}/gm
const BASE64 = /[A-Za-z\d+/=]{60,}/g

/** The old text and the new are masked apart and without their signs, since that is how the rules know them. */
function maskedDiff(diff: string): string {
  const lines = diff.split('\n')
  const changed = new Map<number, string>()
  for (const otherSide of ['-', '+']) {
    const side = [...lines.keys()].filter((index) => lines[index]?.[0] !== otherSide)
    const plain = side.map((index) => lines[index]?.slice(1)).join('\n')
    const masked = maskLines(plain).replace(KEY_BODY, (body) => body.replace(BASE64, MASK))
    if (masked === plain) continue
    masked.split('\n').forEach((line, at) => {
      const index = side[at] ?? 0
      // The two sides may each find a secret in a line that they share.
      if (line !== lines[index]?.slice(1)) changed.set(index, (changed.get(index) ?? line) === line ? line : MASK)
    })
  }
  if (changed.size === 0) return diff
  return lines.map((line, index) => (changed.has(index) ? line.charAt(0) + changed.get(index) : line)).join('\n')
}

/** A whole file's text as one hunk. */
export function diffOfWhole(content: string): string {
  const lines = content === '' ? [] : content.replace(/\n$/, '').split('\n')
  return [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)].join('\n')
}

const lineCount = (text: string): number => countOf(text, '\n') + Number(text !== '' && !text.endsWith('\n'))

function countOf(text: string, piece: string): number {
  let count = 0
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + piece.length)) count++
  return count
}
