// Where a check runs. Runs in different folders or workspaces are different checks.
import { LIMITS } from '../../limits.ts'
import { absolute, comparable, isAbsolutePath, lastName } from '../../paths.ts'
import type { Step } from './flow.ts'

/** Only the shell knows what it stands for. */
const UNKNOWN = /^~|[$`*{!]|\.\.\./

const within = (folder: string | undefined, path: string): string =>
  (UNKNOWN.test(path) ? path : absolute(folder, path)).slice(0, LIMITS.pathChars).replace(/(?<=\w)[\\/]$/, '')

/** The folder that each step runs in. */
export function foldersOf(steps: Step[], start: string | undefined): (string | undefined)[] {
  let [folder, previous] = [start, start]
  const outer: [depth: number, folder: string | undefined][] = []
  return steps.map(({ words: [program, ...rest], depth, nextDepth, isInSubshell }) => {
    const own = folder
    if (program === 'cd' || program === 'pushd' || program === 'popd') {
      if (isInSubshell) outer.push([depth, own])
      const target = rest.at(-1) ?? '~'
      folder = program === 'popd' || target === '-' ? previous : within(own, target)
      previous = own
    }
    while (nextDepth < (outer.at(-1)?.[0] ?? 0)) folder = outer.pop()?.[1]
    return own
  })
}

const FOLDER_FLAG = / (?:-C|--prefix|--cwd|--dir|--directory)[ =](\S+)/
/** Other programs give these flags other meanings. */
const WORKSPACE_FLAGS: [program: RegExp, flag: RegExp][] = [
  [/\bnpm /, / (?:-w|--workspace)[ =](\S+)/g],
  [/\b(?:pnpm|yarn|bun|turbo|lerna) /, / (?:--filter|-F|--scope|workspace)[ =](\S+)/g],
  [/\bcargo /, / (?:-p|--package)[ =](\S+)/g],
]
const WORKTREE = /\/(?:\.[^/]+\/worktrees|\.worktrees)\/[^/]+/

/** A folder's whole path, or a workspace's last name. Undefined where it is not known, or there are several. */
export function placeOf(name: string, folder: string | undefined): string | undefined {
  const [own = ''] = name.split(' -- ')
  const flag = WORKSPACE_FLAGS.find(([program]) => program.test(own))?.[1]
  const [workspace, another] = flag ? [...own.matchAll(flag)].map((match) => match[1]) : []
  const inner = FOLDER_FLAG.exec(own)?.[1]
  const place = workspace ?? (inner ? within(folder, inner) : folder)
  if (!place || another || UNKNOWN.test(place)) return undefined
  return workspace ? lastName(workspace) : comparable(place).replace(WORKTREE, '')
}

interface Placed {
  command: string
  place?: string | undefined
  /** Its output showed that it goes through the workspaces. */
  isRecursive?: true | undefined
}

/** It goes through the folders or the workspaces below its own. */
const RECURSIVE =
  /(?:^|[ /])(?:-r|--recursive|-ws|--workspaces|workspaces|\.\/\.\.\.|turbo|nx|lerna|moon|cargo|pytest|gradlew?|mvnw?|dotnet|bazel)(?: |$)/

/** How turbo, pnpm, nx and lerna say so, behind a script of any name. */
export const RAN_WORKSPACES = /Tasks:\S* +\S*\d+ successful|^Scope: (?:all )?\d+|Successfully ran target/m

function covers({ command, place: outer, isRecursive }: Placed, { place }: Placed): boolean {
  if (!outer || !place || outer === place || outer.endsWith(`/${place}`)) return true
  const goesBelow = isRecursive || RECURSIVE.test(command)
  if (!isAbsolutePath(place)) return isAbsolutePath(outer) && goesBelow
  return place.startsWith(`${outer}/`) && (goesBelow || command.includes(place.slice(outer.length + 1)))
}

/** Whether two runs may have checked the same code. */
export const overlap = (a: Placed, b: Placed): boolean => covers(a, b) || covers(b, a)
