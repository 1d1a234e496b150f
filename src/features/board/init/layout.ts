// The instruction files in a folder, above it and below it.
import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isWithin } from '../../../model/paths.ts'
import type { Environment } from '../../../system/environment.ts'
import { type Listed, lister, statOf } from '../../../system/files.ts'
import { checkoutOf } from '../../../system/git.ts'
import { type Content, readUserFile, targetOf } from '../../../system/user-file.ts'
import { noteIn, withoutNote } from './blocks.ts'
import type { Folder, Layout, OwnFile } from './placement.ts'

/** Tools' own folders and installed packages, where no one starts an agent. */
const NOT_THE_PROJECT = /^\.|^(node_modules|site-packages)$/

const list = lister()

export function layoutOf(env: Environment, folder: string, names: string[]): Layout {
  const dir = realpathSync(folder)
  const checkout = checkoutOf(dir, env.home)
  const top = checkout?.worktree ?? checkout?.repository
  const spellings = filesIn(dir, names)
  const known = new Map<string, OwnFile>()
  const file = (name: string): OwnFile => {
    const found = known.get(name) ?? ownFile(env, pathOf(dir, name, spellings), top ?? dir)
    known.set(name, found)
    return found
  }
  const own: Folder = new Map()
  for (const name of spellings.keys()) {
    const { text } = file(name)
    if (text !== undefined) own.set(name, Buffer.byteLength(text))
  }
  // What a client's own folder in the home folder holds is for every project, and hides nothing.
  const above = foldersAbove(dir).map((path) => ({
    files: filesIn(path, path === env.home ? names.filter((name) => !name.includes('/')) : names),
    isInRepository: top === undefined || isWithin(top, path),
  }))
  let below: Folder[][] | undefined
  return {
    ...{ file, own, above },
    // It walks the whole project, so only when it matters.
    get below() {
      below ??= chainsBelow(list(dir), names, [])
      return below
    },
  }
}

/** Where case is ignored, two names can be one file. */
function pathOf(dir: string, name: string, spellings: Folder): string {
  const isAlias = !spellings.has(name) && statOf(join(dir, name))
  return join(dir, (isAlias && [...spellings.keys()].find((each) => isSameName(each, name))) || name)
}

function ownFile(env: Environment, path: string, top: string): OwnFile {
  let [target, content]: [string, Content] = [path, undefined]
  try {
    target = targetOf(path)
    content = readUserFile(path)
  } catch {
    // Something is there. If it is chosen, the edit says why it cannot be changed.
    content = Buffer.from('?')
  }
  const text = withoutNote(env, path, content)?.toString()
  return { target, text, note: noteIn(content), isShared: !isWithin(top, target) }
}

function filesIn(folder: string, names: string[], entries: Listed[] = list(folder)): Folder {
  const found: Folder = new Map()
  for (const name of names) {
    const inner = dirname(name)
    const beside = inner === '.' ? entries : list(join(folder, inner))
    for (const entry of beside.filter((each) => isSameName(each.name, basename(name)))) {
      const size = statOf(entry.path)?.size
      if (size !== undefined) found.set(inner === '.' ? entry.name : `${inner}/${entry.name}`, size)
    }
  }
  return found
}

const isSameName = (a: string, b: string): boolean => a.length === b.length && a.toLowerCase() === b.toLowerCase()

function foldersAbove(dir: string): string[] {
  return dirname(dir) === dir ? [] : [dirname(dir), ...foldersAbove(dirname(dir))]
}

function chainsBelow(entries: Listed[], names: string[], outer: Folder[]): Folder[][] {
  return entries.flatMap(({ name, path, isFolder }) => {
    if (!isFolder || NOT_THE_PROJECT.test(name) || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
      return []
    const inner = list(path)
    const possible = names.filter(
      (each) => !each.includes('/') || inner.some(({ name }) => each.startsWith(`${name}/`)),
    )
    const files = filesIn(path, possible, inner)
    const chain = files.size > 0 ? [files, ...outer] : outer
    return [...(files.size > 0 ? [chain] : []), ...chainsBelow(inner, names, chain)]
  })
}
