// An editor or a desktop app. Only an extension could choose among its panels and terminals, so a window is the most
// that can be reached.
import type { App } from '../model/app.ts'
import { Failure } from '../model/errors.ts'
import { comparable } from '../model/paths.ts'
import type { Machine, ProcessInfo } from '../system/machine.ts'
import { bundleOf, lineOf, type Owner } from './app.ts'
import { EDITORS, programKey } from './programs.ts'
import { raiseAmong, windowsAbove, windowsOfProgram } from './raise.ts'
import type { Location, Raised, SystemWindow, Terminal } from './terminal.ts'
import { localWorkspace, type Workspace } from './vscode.ts'
import { isServer, serverWorkspace } from './vscode-server.ts'
import { x11Windows } from './x11.ts'

/** `owner` is absent for an app of Windows that is reached from WSL. */
export function application(app: App, owner: Owner | undefined): Terminal {
  return {
    label: app.name ?? 'an editor',
    variables: [],
    isApplication: true,
    recognises: () => true,
    place: ({ tty, pid }) => (!owner || pid === owner.process.pid ? '' : tty ? `on ${tty}` : `with process ${pid}`),
    raise: (location) => raise(app, owner, location),
  }
}

/** For a session with no process of its own: a process of its app, if that runs. A helper tells the most. */
export function runningApp(machine: Machine, app: App, platform: NodeJS.Platform): Owner | undefined {
  // An app's command-line client may have the same name.
  const isWindowed = (process: ProcessInfo): boolean =>
    machine.commandLine(process.pid).join(' ').includes(' --type=utility')
  const named = machine.processes().filter(({ name }) => isProgramOf(app, name))
  const process =
    named.find(isWindowed) ??
    named.find((each) => app.kind === 'editor' || (platform === 'darwin' && bundleOf(machine, each)?.name === app.name))
  return process && { app, process, child: process }
}

function isProgramOf({ name }: App, program: string): boolean {
  return EDITORS.get(programKey(program)) === name || programKey(program) === name?.toLowerCase()
}

async function raise(app: App, owner: Owner | undefined, location: Location): Promise<Raised> {
  const folders = app.kind === 'editor' ? foldersOf(owner, location) : []
  const workspace =
    owner && app.kind === 'editor'
      ? (localWorkspace(location, owner, folders) ?? serverWorkspace(location, owner, folders))
      : undefined
  if (location.platform === 'darwin') {
    if (workspace) return workspace.raise()
    const bundle = owner && bundleOf(location.machine, owner.process)
    if (!bundle) throw new Failure('its application is not known')
    return location.run(['open', '-a', bundle.path]).then(() => 'application')
  }
  const windows = await windowsOf(app, owner, location).catch((error) => {
    if (!workspace) throw error
    return []
  })
  const fitting = titled(windows, workspace, folders)
  // No process ties the session to this editor, so its only window may be another project's.
  if (!workspace && fitting.length === 0 && app.kind === 'editor' && location.pid === owner?.process.pid)
    return raiseAmong(windows).then(() => 'application')
  // Under Wayland no window is listed, and two folders may have one name.
  if (!workspace || (fitting.length > 0 ? fitting : windows).length === 1) return raiseAmong(windows, fitting)
  return workspace.raise().catch((error) => (windows.length > 0 ? raiseAmong(windows, fitting) : Promise.reject(error)))
}

/** An editor starts a shell in the workspace's folder, which the user may have left before starting the session. */
function foldersOf(owner: Owner | undefined, { machine, platform, pid, folder }: Location): string[] {
  const isShell = platform !== 'win32' && owner && owner.child.pid !== pid && owner.child.tty !== owner.process.tty
  return [isShell && machine.variables(owner.child.pid, ['PWD']).PWD, folder].filter((each) => typeof each === 'string')
}

async function windowsOf(app: App, owner: Owner | undefined, location: Location): Promise<SystemWindow[]> {
  const { machine, platform, variables } = location
  if (!owner || isServer(machine, owner)) {
    if (!variables.WSL_DISTRO_NAME) throw new Failure('its window is in a browser or on another machine')
    const all = await windowsOfProgram(location, (program) => isProgramOf(app, program))
    const connected = all.filter(({ title }) => owner && title.includes(`[WSL: ${variables.WSL_DISTRO_NAME}]`))
    return connected.length > 0 ? connected : all
  }
  if (platform === 'win32') return windowsAbove({ ...location, pid: owner.process.pid })
  // The windows belong to the main process, which is above its helpers.
  const own = lineOf(machine, owner.process.pid, platform).filter(({ name }) => name === owner.process.name)
  return x11Windows(
    location,
    own.map(({ pid }) => pid),
  )
}

/**
 * Editors put the project's name in the title, between dashes: "cart.ts - shop [WSL: Debian] - Visual Studio Code".
 * Where the workspace is not known, the innermost folder that some title has counts.
 */
function titled(windows: SystemWindow[], workspace: Workspace | undefined, folders: string[]): SystemWindow[] {
  const names = workspace ? [workspace.name] : folders.flatMap((folder) => comparable(folder).split('/').reverse())
  const dashed = (text: string): string => ` - ${text.normalize().toLowerCase()} - `.replace(/ [–—] /g, ' - ')
  const has = (title: string, name: string): boolean =>
    [title, title.replace(/ \[[^\]]*\]/g, '')].some((each) => dashed(each).includes(dashed(name)))
  const matches = names.filter(Boolean).map((name) => windows.filter(({ title }) => has(title, name)))
  return matches.find((each) => each.length > 0) ?? []
}
