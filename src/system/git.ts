// Which repository a folder belongs to, read from git's own files: starting git for each folder would be too slow.

import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { readEnd, readText, statOf } from './files.ts'
import { checkMount, MountDown } from './mounts/guard.ts'

export interface Checkout {
  /** The main working tree. */
  repository: string
  /** The linked working tree that holds the folder, if it is in one. */
  worktree: string | null
}

/** Undefined for a folder that is in none, or is gone. Null while a mount that would tell is down. */
export function checkoutOf(folder: string, home: string): Checkout | undefined | null {
  try {
    return isAbsolute(folder) ? nearestCheckout(folder, home) : undefined
  } catch (error) {
    if (error instanceof MountDown) return null
    throw error
  }
}

/** A repository at `home` or above it holds dotfiles, and is not the project of everything below. */
function nearestCheckout(folder: string, home: string): Checkout | undefined {
  checkMount(folder)
  if (!statOf(folder)) return undefined
  for (let top = folder; top !== home && top !== dirname(top); top = dirname(top)) {
    checkMount(join(top, '.git'))
    const marker = statOf(join(top, '.git'))
    if (marker) return (marker.isFile() && linkedCheckout(top)) || { repository: top, worktree: null }
  }
  return undefined
}

let spellPointer = (pointer: string, _marker: string): string => pointer

/** A worktree that was made on the other side of WSL names its repository as that side does. */
export function spellPointersWith(spell: typeof spellPointer): void {
  spellPointer = spell
}

/** The folder that a `.git` file names. */
function pointerIn(marker: string): string | undefined {
  const pointer = readText(marker)?.match(/^gitdir: (.+?)\r?$/m)?.[1]
  return pointer && spellPointer(pointer, marker)
}

/** Where git keeps a checkout's own HEAD, and what all the repository's checkouts share. `top` may be a bare one. */
export function gitFoldersOf(top: string): { own: string; shared: string } {
  const marker = statOf(join(top, '.git'))
  const own = marker ? resolve(top, (marker.isFile() && pointerIn(join(top, '.git'))) || '.git') : top
  return { own, shared: resolve(own, (marker?.isFile() && readText(join(own, 'commondir'))?.trim()) || '.') }
}

export function hasWorktrees(repository: string): boolean {
  return isAbsolute(repository) && statOf(join(gitFoldersOf(repository).shared, 'worktrees')) !== undefined
}

/** A submodule has such a file too, but no `commondir`. */
function linkedCheckout(top: string): Checkout | undefined {
  const pointer = pointerIn(join(top, '.git'))
  if (pointer) checkMount(resolve(top, pointer))
  const common = pointer && readText(resolve(top, pointer, 'commondir'))?.trim()
  if (!pointer || !common) return undefined
  const shared = resolve(top, pointer, common)
  return { repository: basename(shared).startsWith('.') ? dirname(shared) : shared, worktree: top }
}

/**
 * In the middle of a rebase, the one that is being rebased. Null for a detached head, and in a repository with
 * reftables, whose HEAD file names no real branch.
 */
export function branchOf(checkout: string): string | null {
  if (!isAbsolute(checkout)) return null
  const head = readText(join(gitFoldersOf(checkout).own, 'HEAD'))
  return head?.match(/^ref: refs\/heads\/([^.\s]\S*)/)?.[1] ?? rebaseOf(checkout)?.branch ?? null
}

export interface Rebase {
  branch: string | undefined
  /** The commit at which it began. */
  tip: string | undefined
  /** The commit in which `--autostash` keeps the uncommitted changes. */
  stash: string | undefined
}

/** The one that is under way in a checkout. It detaches the head from `branch` until it ends. */
export function rebaseOf(checkout: string): Rebase | undefined {
  const { own } = gitFoldersOf(checkout)
  const folder = ['rebase-merge', 'rebase-apply'].map((name) => join(own, name)).find((each) => statOf(each))
  if (!folder) return undefined
  const commitIn = (name: string) => readText(join(folder, name))?.match(/^[\da-f]{40,}/)?.[0]
  const branch = readText(join(folder, 'head-name'))?.match(/^refs\/heads\/(\S+)/)?.[1]
  return { branch, tip: commitIn('orig-head'), stash: commitIn('autostash') }
}

/** Its branch, also during a rebase, or `HEAD` when it is detached. Null where that cannot be read. */
export function checkedOutIn(checkout: string): string | null {
  const branch = branchOf(checkout)
  if (branch || !isAbsolute(checkout)) return branch
  const isDetached = /^[\da-f]{40}/.test(readText(join(gitFoldersOf(checkout).own, 'HEAD')) ?? '')
  return isDetached ? 'HEAD' : null
}

const REFLOG_BYTES = 64 * 1024

/** When a checkout's HEAD last moved, to the second, by any action or by one that begins with `by`. */
export function headMoves(checkout: string, by = ''): number[] {
  const log = readEnd(join(gitFoldersOf(checkout).own, 'logs/HEAD'), 'tail', REFLOG_BYTES)
  const moves = [...log.matchAll(/> (\d+) [+-]\d{4}(?:\t(.*)|$)/gm)]
  return moves.flatMap(([, seconds, action = '']) => (action.startsWith(by) ? Number(seconds) * 1000 : []))
}
