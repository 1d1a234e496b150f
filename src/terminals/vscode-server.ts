// VS Code's server, over SSH, in WSL or in a container. Its window is elsewhere, and is asked for as its own `code` does.
import { join, posix } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Failure } from '../model/errors.ts'
import { number, string } from '../model/json.ts'
import { lister, readObject } from '../system/files.ts'
import type { Machine } from '../system/machine.ts'
import { type Owner, SERVER_PROCESS } from './app.ts'
import type { Location, Raised } from './terminal.ts'
import { having, localPath, nameOf, type Opened, type Workspace, workspaceFile } from './vscode.ts'

/** The folder of a server that a desktop editor installed. For one that a browser shows, opening makes a new tab. */
const HOME = /^(.*?\/\.(?!open)\w+-server(?:-insiders)?)\//
const TIMEOUT_MS = 5000

export function isServer(machine: Machine, { process }: Owner): boolean {
  return SERVER_PROCESS.test(machine.commandLine(process.pid).join(' ')) || process.name.startsWith('zed-remote')
}

/** `folders` begins with where the editor started the session or its shell, which is one of the workspace's folders. */
export function serverWorkspace({ machine, pid }: Location, owner: Owner, folders: string[]): Workspace | undefined {
  const [, home] = HOME.exec(machine.commandLine(owner.process.pid)[0] ?? '') ?? []
  const socket = machine.variables(pid, ['VSCODE_IPC_HOOK_CLI']).VSCODE_IPC_HOOK_CLI
  const [start] = folders
  if (!home || !socket || !start) return undefined
  // Each window's extension host locks its workspace's storage (extHostStoragePaths.ts).
  const open = lister()(join(home, 'data', 'User', 'workspaceStorage')).flatMap(({ path }) => {
    const host = number(readObject(join(path, 'vscode.lock'))?.pid)
    return host && machine.process(host) ? { host, opened: openedIn(path, start) } : []
  })
  const own = open.filter(({ host }) => host === owner.process.pid)
  const candidates = (own.length > 0 ? own : open).flatMap(({ opened }) => opened ?? [])
  const path = having(candidates, [start])
  return path ? { name: nameOf(path), raise: () => ask(socket, path) } : undefined
}

/** Of a single folder, only the name is recorded, as in "shop [SSH: box]". */
function openedIn(storage: string, start: string): Opened | undefined {
  const meta = readObject(join(storage, 'meta.json'))
  const configuration = string(meta?.configuration)
  if (configuration) {
    const path = localPath(
      configuration.startsWith('vscode-remote:') && configuration.replace(/^.*?\/\/[^/]*/, 'file://'),
    )
    return path ? workspaceFile(path) : undefined
  }
  const [name, wanted] = [string(meta?.name), posix.basename(start)]
  return name === wanted || name?.startsWith(`${wanted} [`) ? { path: start, roots: [start] } : undefined
}

/** The request that server.cli.ts makes. A workspace file goes among the files. */
async function ask(socketPath: string, path: string): Promise<Raised> {
  const { request } = await import('node:http')
  const uris = path.endsWith('.code-workspace') ? 'fileURIs' : 'folderURIs'
  const options = { socketPath, method: 'POST', agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) }
  return new Promise((resolve, reject) => {
    const refuse = (): void => reject(new Failure('its window is not connected'))
    request(options, (response) => (response.resume().statusCode === 200 ? resolve('window') : refuse()))
      .on('error', refuse)
      .end(JSON.stringify({ type: 'open', [uris]: [pathToFileURL(path).href] }))
  })
}
