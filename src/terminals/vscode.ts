// The windows of VS Code and its forks. Opening a folder or a workspace file raises the window that has exactly that,
// and otherwise opens a new one (windowsMainService.ts). So only what the editor lists as open is ever passed to it.
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'jsonc-parser'
import { type Json, object, objects, string } from '../model/json.ts'
import { isWithin, lastName } from '../model/paths.ts'
import { readObject, readText, statOf } from '../system/files.ts'
import { bundleOf, type Owner } from './app.ts'
import { programKey } from './programs.ts'
import type { Location, Raised } from './terminal.ts'

export interface Workspace {
  /** As in its window's title. */
  name: string
  raise(): Promise<Raised>
}

/** What one window has open: a folder, or a workspace file with its folders. */
export interface Opened {
  path: string
  roots: string[]
}

/** The editor's command starts its runtime twice. */
const TIMEOUT_MS = 15_000

export function localWorkspace(location: Location, { process }: Owner, folders: string[]): Workspace | undefined {
  const { machine, run } = location
  // Electron tells each helper the folder. On Linux the arguments are run together.
  const [, data] = / --user-data-dir=(.+?)(?= --| \/prefetch|$)/.exec(machine.commandLine(process.pid).join(' ')) ?? []
  if (!data) return undefined
  // Saved whenever a window loses the focus. `openedWindows` is empty when there is only one (windowsStateHandler.ts).
  const state = object(readObject(join(data, 'User', 'globalStorage', 'storage.json'))?.windowsState)
  const listed = objects(state.openedWindows)
  const opened = (listed.length > 0 ? listed : [object(state.lastActiveWindow)]).flatMap(openedIn)
  const path = having(opened, folders)
  if (!path) return undefined
  const bundle = bundleOf(machine, process)
  const argv = bundle ? ['open', '-a', bundle.path, path] : [programKey(process.name), `--user-data-dir=${data}`, path]
  return { name: nameOf(path), raise: () => run(argv, { timeout: TIMEOUT_MS }).then(() => 'window') }
}

/** The one whose root is nearest above the first of `folders` that any has. Undefined when two are as near. */
export function having(opened: Opened[], folders: string[]): string | undefined {
  for (const folder of folders) {
    const depthOf = ({ roots }: Opened): number =>
      Math.max(0, ...roots.filter((root) => isWithin(root, folder)).map((root) => root.length))
    const [first, second] = opened.filter(depthOf).sort((a, b) => depthOf(b) - depthOf(a))
    if (first) return second && depthOf(second) === depthOf(first) ? undefined : first.path
  }
  return undefined
}

export function workspaceFile(path: string): Opened {
  // It may hold comments.
  const folders = objects(object(parse(readText(path) ?? '')).folders)
  const rootOf = (folder: Json): string | undefined =>
    typeof folder.path === 'string' ? resolve(dirname(path), folder.path) : localPath(folder.uri)
  return { path, roots: folders.flatMap((folder) => rootOf(folder) ?? []) }
}

export function nameOf(path: string): string {
  return lastName(path)
    .replace(/^workspace\.json$/, 'Untitled.code-workspace')
    .replace(/\.code-workspace$/, ' (Workspace)')
}

/** A path that is gone would be opened as a new file. */
function openedIn(window: Json): Opened[] {
  const [folder, file] = [localPath(window.folder), localPath(object(window.workspaceIdentifier).configURIPath)]
  if (folder) return statOf(folder) ? [{ path: folder, roots: [folder] }] : []
  return file ? [workspaceFile(file)] : []
}

export function localPath(uri: unknown): string | undefined {
  try {
    return fileURLToPath(string(uri) ?? '')
  } catch {
    return undefined
  }
}
