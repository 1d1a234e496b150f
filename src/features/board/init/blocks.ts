// What `init` adds to the end of a user's text file, and how it is taken out again. A block is ASCII, so it can follow
// text in any encoding but UTF-16, and the bytes around it are never decoded.
import { basename, dirname } from 'node:path'
import type { Environment } from '../../../system/environment.ts'
import { startOf } from '../../../system/programs/installed.ts'
import { programOutput } from '../../../system/programs/output.ts'
import type { Original } from '../../../system/settings/hook-entries.ts'
import { keepOriginal, originalOf } from '../../../system/settings/originals.ts'
import type { Content, Edit } from '../../../system/user-file.ts'
import type { OwnFile } from './placement.ts'
import { CONVENTION, CONVENTION_MARKER, POINTER } from './texts.ts'

const NOTES = [CONVENTION, POINTER]
/** agenttrail's convention says the same, so a file that has it needs no second one. */
const MARKERS = [CONVENTION_MARKER, '<!-- agenttrail -->']
const GIT_TIMEOUT_MS = 10_000

/** What goes between `text` and a block, so that a blank line separates them. */
function gapAfter(text: string): string {
  return !text.trim() || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n'
}

export function withBlock(before: Content, block: string): Buffer {
  if (before?.includes(0)) throw new Error('it is not UTF-8 text')
  const text = before?.toString() ?? ''
  const added = (gapAfter(text) + block).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n')
  return Buffer.concat([before ?? Buffer.alloc(0), Buffer.from(added)])
}

/** A formatter or git may have changed its white space. Any other change makes it the user's. */
function patternOf(block: string): RegExp {
  const words = block.trim().split(/\s+/)
  return new RegExp(`${words.map((word) => word.replace(/[^\w]/g, '\\$&')).join('\\s+')}(?:\\r?\\n)?`)
}

export function hasBlock(content: Content, block: string): boolean {
  return content !== undefined && patternOf(block).test(content.toString('latin1'))
}

/**
 * `original` is the file before the block, whose `text` is undefined if there was none. Without it, the file is
 * taken to have ended in one newline, or else to have been made for the block.
 */
export function withoutBlock(content: Content, block: string, original?: { text: string | undefined }): Content {
  const text = content?.toString('latin1') ?? ''
  const found = patternOf(block).exec(text)
  if (!found) return content
  const [head, tail] = [text.slice(0, found.index), text.slice(found.index + found[0].length)]
  const newline = found[0].includes('\r\n') ? '\r\n' : '\n'
  const gap = original?.text === undefined ? '\n' : gapAfter(original.text)
  // Text that was added below the block must not join the line above it.
  const added = newline.repeat(tail ? Math.min(gap.length, 1) : gap.length)
  const hasGap = head.endsWith(added.length > newline.length ? added : `\n${added}`)
  const rest = Buffer.from(head.slice(0, head.length - (hasGap ? added.length : 0)) + tail, 'latin1')
  return original?.text === undefined && !rest.toString().trim() ? undefined : rest
}

export function noteIn(content: Content): OwnFile['note'] {
  if (NOTES.some((note) => hasBlock(content, note))) return 'perch'
  return MARKERS.some((marker) => content?.includes(marker)) ? 'user' : undefined
}

export function withoutNote(env: Environment, path: string, content: Content): Content {
  return without(env, path, content, NOTES)
}

/** Leaves the file with this note and no other of perch's, or with none. */
export function noteEdit(env: Environment, path: string, note: string | undefined): Edit {
  return blockEdit(env, path, note, NOTES)
}

/** Leaves the file with `block`, if one is given, and none of the other `kinds`. */
export function blockEdit(env: Environment, path: string, block: string | undefined, kinds: string[]): Edit {
  return {
    path,
    change(before) {
      if (block && hasBlock(before, block)) return before
      const rest = without(env, path, before, kinds)
      return block ? withBlock(rest, block) : rest
    },
    prepare(before) {
      if (block) keepOriginal(env, path, { text: without(env, path, before, kinds)?.toString() })
    },
  }
}

function without(env: Environment, path: string, content: Content, blocks: string[]): Content {
  const held = blocks.filter((block) => hasBlock(content, block))
  if (held.length === 0) return content
  const original = originalOf(env, path) ?? committedOriginal(env, path)
  return held.reduce((rest, block) => withoutBlock(rest, block, original), content)
}

/** For a note that this data folder has no record of: the file as git had it before. */
function committedOriginal(env: Environment, path: string): Original | undefined {
  const [folder, name] = [dirname(path), `./${basename(path)}`]
  const adding = git(env, folder, 'log', '-1', '--no-textconv', '--format=%H^', '-S', CONVENTION_MARKER, '--', name)
  const commit = adding.match(/^[\da-f]+\^$/m)?.[0] ?? 'HEAD'
  // A link's blob is the name of its target.
  if (!git(env, folder, 'ls-tree', commit, '--', name).startsWith('100')) return undefined
  return { text: git(env, folder, 'cat-file', 'blob', `${commit}:${name}`) }
}

/** Empty where there is no git, or no repository. */
export function git(env: Environment, folder: string, ...words: string[]): string {
  const { program, args, options } = startOf(['git', '-C', folder, ...words], env)
  return programOutput(program, args, GIT_TIMEOUT_MS, options)
}
