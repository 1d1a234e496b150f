// Gives a repository a plan, hooks, and a note that tells agents how to keep the plan. `undoInit` removes them.
import { realpathSync, rmdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { CLIENTS } from '../../../clients/index.ts'
import { knownTargets } from '../../../engine/hooks/install.ts'
import {
  inProject,
  installEdit,
  isOnMachine,
  type Target,
  uninstallEdit,
  userTargets,
} from '../../../engine/hooks/targets.ts'
import { isWithin } from '../../../model/paths.ts'
import { oneLine } from '../../../model/text.ts'
import type { Environment } from '../../../system/environment.ts'
import { readText, statOf } from '../../../system/files.ts'
import { isMountDown } from '../../../system/mounts/guard.ts'
import { backedUpFiles, originalOf, removeNewFolders } from '../../../system/settings/originals.ts'
import { prepareSpool } from '../../../system/spool/command.ts'
import { type Edit, type EditResult, editFiles, readUserFile, targetOf } from '../../../system/user-file.ts'
import { PLAN_FILE } from '../plan/file.ts'
import { blockEdit, git, hasBlock, noteEdit } from './blocks.ts'
import { layoutOf } from './layout.ts'
import { hidingNotes, type InstructionUser, namesOf, placeNote, SHARED_FILE } from './placement.ts'
import { CONVENTION, CONVENTION_MARKER, ignoreLines, POINTER, starterPlan } from './texts.ts'

export interface Change {
  path: string
  /** `kept`: `init` may have begun it, but someone has written there since. */
  outcome: EditResult | 'kept'
}

export interface Initialized {
  changes: Change[]
  /** A file that holds the note. */
  noteFile: string | undefined
  /** The clients that could not be given the note without losing some of their instructions. */
  leftOut: string[]
}

/** With CRLF, and the blank line above it. */
const NOTE_BYTES = `\n\n${CONVENTION}`.replaceAll('\n', '\r\n').length

/** Writes nothing unless every file can take its change. */
export async function initRepository(env: Environment, dir: string, hooksOnly: boolean): Promise<Initialized> {
  const targets = await userTargets(env, [])
  const wired = inProject(targets, dir).filter(isUsed)
  const { edits: notes, ...placed } = hooksOnly ? NO_NOTES : noteEdits(env, dir, targets)
  const plan: Edit = { path: join(dir, PLAN_FILE), change: (before) => before ?? Buffer.from(starterOf(dir)) }
  const edits = [...wired.map(installEdit), ...ignoreEdits(env, dir, wired, targets), ...(hooksOnly ? [] : [plan])]
  return { changes: await apply(env, [...edits, ...notes], () => prepareSpool(env)), ...placed }
}

/** Lists only the files that it changed, or kept for what was written there. */
export async function undoInit(env: Environment, dir: string, hooksOnly: boolean): Promise<Change[]> {
  const targets = await userTargets(env, [])
  const wired = inProject(targets, dir).filter(({ file }) => statOf(file))
  const notes = hooksOnly ? [] : namesOf(instructionUsers(targets, dir)).map((name) => join(dir, name))
  const isRespelled = (a: string, b: string): boolean =>
    a.toLowerCase() === b.toLowerCase() && statOf(a)?.ino === statOf(b)?.ino
  const noted = notes
    .filter((path) => readText(path)?.includes(CONVENTION_MARKER))
    .filter((path, index, all) => all.findIndex((other) => isRespelled(other, path)) === index)
  // The folder may have had another name when the plan was started.
  const starters = [dir, ...foldersSetUp(env, targets)].map(starterOf)
  const isStarter = (content: Buffer): boolean => starters.includes(content.toString().replaceAll('\r\n', '\n'))
  const plan: Edit = {
    path: join(dir, PLAN_FILE),
    change: (before) => (before && isStarter(before) ? undefined : before),
  }
  const changes = await apply(env, [
    ...wired.map(uninstallEdit),
    ...(await unignoreEdits(env, dir, wired, targets)),
    ...(hooksOnly ? [] : [plan]),
    ...noted.map((path) => noteEdit(env, path, undefined)),
  ])
  for (const { path, outcome } of changes)
    if (outcome === 'removed' && !originalOf(env, path)) removeEmptyFolders(dirname(path), dir)
  const isKept = (path: string): boolean =>
    path === plan.path
      ? statOf(path) !== undefined
      : noted.includes(path) && !!readText(path)?.includes(CONVENTION_MARKER)
  return changes.flatMap((change): Change[] => {
    if (change.outcome !== 'unchanged') return [change]
    return isKept(change.path) ? [{ ...change, outcome: 'kept' }] : []
  })
}

/** Asks no client its version, since that does not change what a file hides. */
export async function notesThatHide(env: Environment, dir: string): Promise<ReturnType<typeof hidingNotes>> {
  const targets = (await userTargets(env, [])).map(
    (target): Target => ({ ...target, setup: { ...target.setup, isAtLeast: () => undefined } }),
  )
  const clients = instructionUsers(targets, dir)
  return hidingNotes(clients, layoutOf(env, dir, namesOf(clients)))
}

function foldersSetUp(env: Environment, targets: Target[]): string[] {
  const names = targets.flatMap(({ wiring }) => wiring.projectFile ?? [])
  return backedUpFiles(env).flatMap((file) =>
    names.filter((name) => file.endsWith(name)).map((name) => file.slice(0, -name.length)),
  )
}

/** For a repository that was moved or cloned, where no record says which folders `init` made. */
function removeEmptyFolders(folder: string, top: string): void {
  try {
    for (let each = folder; each !== top && isWithin(top, each); each = dirname(each)) rmdirSync(each)
  } catch {
    // Something else is in it.
  }
}

async function apply(env: Environment, edits: Edit[], onceChecked?: () => void): Promise<Change[]> {
  const outcomes = await editFiles(edits, onceChecked)
  const changes = edits.map(({ path }, index): Change => ({ path, outcome: outcomes[index] ?? 'unchanged' }))
  // The last first: its folders may lie in one that was made for an earlier file.
  for (const { path, outcome } of changes.toReversed()) if (outcome === 'removed') removeNewFolders(env, path)
  return changes
}

/** The first client is the default one. No other gets a file in the repository of someone who does not use it. */
function isUsed(target: Target): boolean {
  return target.client === CLIENTS[0] || isOnMachine(target)
}

const starterOf = (dir: string): string => starterPlan(oneLine(basename(dir)))

function instructionUsers(targets: Target[], dir: string): InstructionUser[] {
  return targets.flatMap((target) => {
    const { client, wiring, setup } = target
    return wiring.instructions
      ? { ...wiring.instructions(setup, dir), label: client.label, isUsed: isUsed(target) }
      : []
  })
}

const NO_NOTES = { edits: [], noteFile: undefined, leftOut: [] }
/** Most agents read the shared file, whether or not perch knows them. */
const ANY_AGENT: InstructionUser = { label: '', isUsed: true, groups: [[SHARED_FILE]], creates: [SHARED_FILE] }

/** Also takes the note out of a file where it costs a client some of its instructions. */
function noteEdits(env: Environment, dir: string, targets: Target[]): Omit<Initialized, 'changes'> & { edits: Edit[] } {
  const clients = [ANY_AGENT, ...instructionUsers(targets, dir)]
  const names = namesOf(clients)
  const layout = layoutOf(env, dir, names)
  const { notes, leftOut } = placeNote(clients, layout, NOTE_BYTES)
  const files = names
    .map((name) => ({ name, ...layout.file(name) }))
    .filter(({ target }, index, all) => all.findIndex((other) => other.target === target) === index)
  const edits = files.flatMap(({ name, target, note }): Edit[] => {
    const [path, kind] = [join(dir, name), notes.get(target)]
    if (note === 'user') return [{ path, change: (before) => before }]
    return kind || note ? [noteEdit(env, path, kind && { note: CONVENTION, pointer: POINTER }[kind])] : []
  })
  const holder = files.find(({ target, note }) => notes.get(target) === 'note' || note === 'user')
  return { edits, noteFile: holder?.name, leftOut: leftOut.filter(Boolean) }
}

/** The hooks name a path on this machine, so git is told to ignore their files, in a list that is not committed. */
function ignoreEdits(env: Environment, dir: string, wired: Target[], all: Target[]): Edit[] {
  const [path, lines] = [excludeFile(env, dir), linesFor(all)]
  const isIgnored = ({ file }: Target): boolean => git(env, dir, 'check-ignore', '--no-index', file) !== ''
  return path && !wired.every(isIgnored) ? [blockEdit(env, path, lines, [lines])] : []
}

/** A repository's worktrees and folders share the list, so the lines stay while any of them is wired. */
async function unignoreEdits(env: Environment, dir: string, wired: Target[], all: Target[]): Promise<Edit[]> {
  const [path, lines] = [excludeFile(env, dir), linesFor(all)]
  if (!path || !hasBlock(readUserFile(path), lines)) return []
  const own = wired.map(({ file }) => targetOf(file))
  const hasWorktrees = statOf(join(path, '..', '..', 'worktrees')) !== undefined
  // A folder that does not answer may be one of the worktrees.
  const sharesList = (file: string): boolean =>
    isMountDown(file) ? hasWorktrees : !own.includes(targetOf(file)) && excludeFile(env, dirname(file)) === path
  const isNeeded = (await knownTargets(env, [])).some(({ scope, file }) => scope === 'project' && sharesList(file))
  return isNeeded ? [] : [blockEdit(env, path, undefined, [lines])]
}

function linesFor(targets: Target[]): string {
  return ignoreLines(targets.flatMap(({ wiring }) => wiring.projectFile?.replaceAll('\\', '/') ?? []))
}

function excludeFile(env: Environment, dir: string): string | undefined {
  const path = git(env, dir, 'rev-parse', '--git-path', 'info/exclude').replace(/\r?\n$/, '')
  return path ? resolve(realpathSync(dir), path) : undefined
}
