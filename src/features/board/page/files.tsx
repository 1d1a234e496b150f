// The file tree, with the worktrees and the latest writes.
import { useState } from 'preact/hooks'
import { Icon } from '../../../ui/page/icon.tsx'
import { Ago, Path } from '../../../ui/page/text.tsx'
import type { Abridgement, Model, Touch, TreeNode } from '../types.ts'
import { Worktrees, WrittenIn } from './checkouts.tsx'
import { isLive } from './components.tsx'

const LATEST = 4
/** An older write leaves no mark in the tree. */
const MARKED_MS = 3_600_000
const LEFT_OUT: Record<Abridgement, string> = {
  entries: 'the repository has too many files to list',
  folder: 'some folders have too many entries to list',
  depth: 'the deepest folders are left out',
}

/** The last write to each file, and to anything in each folder. */
export function lastWrites({ recentActivity, hotFiles }: Model): Map<string, number> {
  const writes = new Map<string, number>()
  for (const [file, at] of [
    ...Object.entries(hotFiles),
    ...recentActivity.map(({ file, at }) => [file, at] as const),
  ]) {
    const names = file.split('/')
    for (let depth = 1; depth <= names.length; depth++) {
      const path = names.slice(0, depth).join('/')
      writes.set(path, Math.max(at, writes.get(path) ?? 0))
    }
  }
  return writes
}

export function Writes({ writes, now }: { writes: Touch[]; now: number }) {
  return (
    <ul class="writes">
      {writes.map(({ file, at, worktree, worktreeName }) => (
        <li key={`${file} ${at} ${worktree}`} class={isLive(at, now) ? 'row hot' : 'row'}>
          <Path file={file} />
          <WrittenIn path={worktree} name={worktreeName} />
          <Ago at={at} now={now} />
        </li>
      ))}
    </ul>
  )
}

export function Files({ model, isMissing, now }: { model: Model; isMissing: boolean; now: number }) {
  const { treeTruncated, treeAbridged, recentActivity, polling } = model
  const tree = isMissing ? [] : model.tree
  return (
    <aside class="side" aria-label="Files">
      <Worktrees model={model} />
      {recentActivity.length > 0 && <h2>Latest writes</h2>}
      <Writes writes={recentActivity.slice(0, LATEST)} now={now} />
      <h2>Files</h2>
      {polling && <p class="remark">The system has no file watches left, so changes show a little later.</p>}
      {treeTruncated && !isMissing && (
        <p class="remark">Abridged: {treeAbridged.map((why) => LEFT_OUT[why]).join('; ')}. Writes there still count.</p>
      )}
      <div class="tree" data-arrows>
        <Entries nodes={tree} writes={lastWrites(model)} now={now} />
      </div>
      {tree.length === 0 && <p class="empty">{isMissing ? 'The folder cannot be read.' : 'No files yet.'}</p>}
    </aside>
  )
}

interface Activity {
  writes: Map<string, number>
  now: number
}

function Entries({ nodes, ...activity }: Activity & { nodes: TreeNode[] }) {
  return (
    <ul>
      {nodes.map((node) => (
        <Entry key={node.path} node={node} {...activity} />
      ))}
    </ul>
  )
}

/** A folder opens by itself when something in it is written, until the user opens or closes it. */
function Entry({ node, writes, now }: Activity & { node: TreeNode }) {
  const [choice, setChoice] = useState<boolean>()
  const written = writes.get(node.path) ?? 0
  const at = now - written < MARKED_MS ? written : undefined
  const row = isLive(at, now) ? 'row hot' : 'row'
  const isOpen = node.dir && (choice ?? at !== undefined)
  const label = (
    <>
      <span class="fill">{node.name}</span>
      {at && !isOpen && <Ago at={at} now={now} />}
    </>
  )
  if (!node.dir)
    return (
      <li class={`file ${row}`} title={node.path}>
        {label}
      </li>
    )
  return (
    <li>
      <button type="button" class={isOpen ? 'row' : row} aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        <Icon name="chevron" />
        {label}
      </button>
      {isOpen && <Entries nodes={node.children} writes={writes} now={now} />}
    </li>
  )
}
