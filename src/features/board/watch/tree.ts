// The file tree, breadth first, so that what is cut is the deepest.

import { type Dirent, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { LIMITS } from '../../../model/limits.ts'
import { checkMount } from '../../../system/mounts/guard.ts'
import type { Abridgement, Tree, TreeNode } from '../types.ts'
import type { Ignored } from './ignored.ts'

const byName = new Intl.Collator('en').compare

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name
}

/** Files and folders, but no symlinks. A folder that cannot be read is empty. */
export function entriesOf(root: string, folder: string): Dirent[] {
  try {
    checkMount(join(root, folder))
    return readdirSync(join(root, folder), { withFileTypes: true }).filter(
      (each) => each.isFile() || each.isDirectory(),
    )
  } catch {
    return []
  }
}

export function readTree(root: string, ignored: Ignored): Tree {
  const tree: TreeNode[] = []
  const abridged = new Set<Abridgement>()
  const queue = [{ folder: '', children: tree, depth: 0 }]
  let count = 0
  const limitMet = (depth: number, siblings: number): Abridgement | undefined => {
    if (depth > LIMITS.treeDepth) return 'depth'
    if (count === LIMITS.treeEntries) return 'entries'
    return siblings === LIMITS.treeFolderEntries ? 'folder' : undefined
  }
  for (const { folder, children, depth } of queue) {
    if (abridged.has('entries')) break
    const entries = entriesOf(root, folder).sort(
      (a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || byName(a.name, b.name),
    )
    for (const entry of entries) {
      const named = { name: entry.name, path: childOf(folder, entry.name) }
      if (ignored.entry(named.path, entry.isDirectory())) continue
      const limit = limitMet(depth, children.length)
      if (limit) {
        abridged.add(limit)
        break
      }
      const node: TreeNode = entry.isDirectory() ? { ...named, dir: true, children: [] } : { ...named, dir: false }
      children.push(node)
      count++
      if (node.dir) queue.push({ folder: node.path, children: node.children, depth: depth + 1 })
    }
  }
  return { tree, treeTruncated: abridged.size > 0, treeAbridged: [...abridged] }
}
