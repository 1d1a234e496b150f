// What `init` adds to a user's text file, and how that is taken out again.
import { basename, dirname } from 'node:path'
import type { Environment } from '../../../system/environment.ts'
import { startOf } from '../../../system/programs/installed.ts'
import { programOutput } from '../../../system/programs/output.ts'
import type { Original } from '../../../system/settings/hook-entries.ts'
import { keepOriginal, originalOf } from '../../../system/settings/originals.ts'
import type { Content, Edit } from '../../../system/user-file.ts'
import { hasBlock, withBlock, withoutBlock } from '../plan/block.ts'
import type { OwnFile } from '../plan/instructions.ts'
import { CONVENTION, CONVENTION_MARKER, POINTER } from '../plan/texts.ts'

const NOTES = [CONVENTION, POINTER]
/** agenttrail's convention says the same, so a file that has it needs no second one. */
const MARKERS = [CONVENTION_MARKER, '<!-- agenttrail -->']
const GIT_TIMEOUT_MS = 10_000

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
