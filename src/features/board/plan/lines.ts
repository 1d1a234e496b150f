// The lines of a plan that count, each with its kind. Not a Markdown tree: keys and tasks count at any
// indentation, where Markdown would see code or the rest of a paragraph.
import type { Warning } from './plan.ts'

export type Line = { line: number } & (
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'task'; mark: string; text: string; raw: string }
  | { kind: 'key'; key: string; text: string; raw: string }
  | { kind: 'bullet' | 'prose' | 'blank'; text: string }
)

const BULLET = /^(?:[-*+•]|\d{1,9}[.)])\s+/
const HEADING = /^(#{1,6})(?:\s+(.*)|(?<=##)([^#].*))$/s
const TASK = /^(?:[-*+•]|\d{1,9}[.)])\s*\[\s?(\S?)\s?\](?![(:[])(.*)$/s
const KEY = /^[*_]{0,2}(tech|by|from|horizon|kind|url|needs|links|files)[*_]{0,2} ?:(?:\*\*(?=\s))?(.*)$/is
const FENCE = /^(`{3,}(?!.*`)|~{3,})/

export function linesOf(text: string, warnings: Warning[]): Line[] {
  const lines: Line[] = []
  let hidden: { line: number; what: string; endsAt(text: string): boolean } | undefined
  text.split(/\r\n?|\n/).forEach((whole, index) => {
    const line = index + 1
    const text = whole.trim().normalize()
    if (hidden) {
      if (hidden.endsAt(text)) hidden = undefined
      return
    }
    if (text.includes('\ufffd'))
      warnings.push({ line, message: 'some characters here are lost: save the file as UTF-8' })
    const fence = FENCE.exec(text.replace(BULLET, ''))?.[0]
    if (fence) hidden = { line, what: 'code fence', endsAt: (text) => text.startsWith(fence) && /^(`+|~+)$/.test(text) }
    else if (text.startsWith('<!--') && !text.includes('-->'))
      hidden = { line, what: 'comment', endsAt: (text) => text.includes('-->') }
    else lines.push(classified(withoutComment(text), line))
  })
  if (hidden) warnings.push({ line: hidden.line, message: `this ${hidden.what} never ends, so the rest is not read` })
  return lines
}

function withoutComment(text: string): string {
  const start = text.endsWith('-->') ? text.lastIndexOf('<!--') : -1
  return start < 0 ? text : text.slice(0, start).trim()
}

function classified(text: string, line: number): Line {
  const raw = text.replace(BULLET, '')
  const [, hashes, spaced, joined] = HEADING.exec(text) ?? []
  if (hashes)
    return { line, kind: 'heading', level: hashes.length, text: (spaced ?? joined ?? '').replace(/\s#+$/, '') }
  const [, mark, rest = ''] = TASK.exec(text) ?? []
  if (mark !== undefined) return { line, kind: 'task', mark: mark.toLowerCase(), text: rest.trim(), raw: text }
  const [, key, value = ''] = KEY.exec(raw) ?? []
  if (key) return { line, kind: 'key', key: key.toLowerCase(), text: value.trim(), raw: text }
  if (raw !== text) return { line, kind: 'bullet', text: raw }
  return { line, kind: text ? 'prose' : 'blank', text }
}

/** A line as it was typed, for places where tasks and keys mean nothing. */
export function plain(line: Line): Line {
  if (!('raw' in line)) return line
  const text = line.raw.replace(BULLET, '')
  return { line: line.line, kind: text === line.raw ? 'prose' : 'bullet', text }
}
