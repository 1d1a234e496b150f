// Which terminal, editor or desktop app has a process. Its nearest such ancestor decides, since a variable or a tty may
// only be inherited from wherever that one was started.

import type { App } from '../model/app.ts'
import { isShell } from '../model/shell.ts'
import type { Machine, ProcessInfo } from '../system/machine.ts'
import { EDITORS, programKey, TERMINAL_NAMES } from './programs.ts'

export interface Owner {
  app: App
  /** The app's process that is nearest above: an extension host, say, or the one at the other end of the tty. */
  process: ProcessInfo
  /** That one's child on the way down. */
  child: ProcessInfo
}

/** These put a tty of their own in between, and show it in the one that they run in. */
const WRAPPER = /^(?:script|sudo|su|doas|expect|asciinema|n?vim?|node|python[\d.]*)$/
export const SERVER_PROCESS = /bootstrap-fork(?:\.js)? .*--type=(?:extensionHost|ptyHost)/
const MAX_DEPTH = 24

/** Null where it cannot tell, and for what a script or another agent runs out of sight. */
export function appOf(machine: Machine, pid: number, platform: NodeJS.Platform = process.platform): App | null {
  return ownerOf(machine, pid, platform)?.app ?? null
}

export function ownerOf(machine: Machine, pid: number, platform: NodeJS.Platform): Owner | undefined {
  const [own, ...ancestors] = lineOf(machine, pid, platform)
  if (!own) return undefined
  let [child, hasTerminal] = [own, false]
  for (const process of ancestors) {
    const key = programKey(process.name)
    const isShellBelow = child !== own && isShell(programKey(child.name))
    const isHost = child.tty !== null && child.tty !== process.tty
    const found = (kind: App['kind'], name: string | null): Owner => ({ app: { kind, name }, process, child })

    const editor = editorOf(machine, process, pid, isHost)
    if (editor) return found('editor', editor)
    const terminal = TERMINAL_NAMES.get(key)
    if (terminal) return isHost || platform === 'win32' ? found('terminal', terminal) : undefined
    if (platform === 'win32') {
      // Windows may withhold whether a process has a console.
      if (key === 'explorer') return own.tty || isShellBelow ? found('terminal', null) : undefined
      if (isElectron(machine, process)) return found(isHost ? 'terminal' : 'desktop', titleOf(process))
    } else if (isHost) {
      if (!process.tty || !WRAPPER.test(key)) return found('terminal', bundleOf(machine, process)?.name ?? null)
      hasTerminal = true
    } else if (!isShell(key)) {
      if (!own.tty && (isShellBelow || process.tty)) return undefined
      const name = isShellBelow ? undefined : desktopAppOf(machine, process, platform)
      if (name) return found('desktop', name)
    }
    child = process
  }
  // Its terminal's process is out of sight, as in a container or on the system's console.
  return hasTerminal || own.tty ? { app: { kind: 'terminal', name: null }, process: child, child } : undefined
}

/** A process and its ancestors, nearest first, without init. */
export function lineOf(machine: Machine, pid: number, platform: NodeJS.Platform): ProcessInfo[] {
  const line: ProcessInfo[] = []
  for (let at = machine.process(pid); at && line.length < MAX_DEPTH; ) {
    line.push(at)
    const above: ProcessInfo | undefined = at.parent > 1 ? machine.process(at.parent) : undefined
    // Windows keeps the pid of a parent that has ended, and a later process may have it now.
    at = platform === 'win32' && (above?.startedAt ?? 0) > (at.startedAt ?? Infinity) ? undefined : above
  }
  return line
}

function editorOf(machine: Machine, process: ProcessInfo, pid: number, isHost: boolean): string | undefined {
  const key = programKey(process.name)
  if (EDITORS.has(key) || isShell(key) || TERMINAL_NAMES.has(key)) return EDITORS.get(key)
  const line = machine.commandLine(process.pid).join(' ')
  if (line.includes('com.intellij.idea.Main'))
    return EDITORS.get(programKey(/-Didea\.platform\.prefix=(\w+)/.exec(line)?.[1] ?? 'idea')) ?? 'JetBrains'
  if (key.startsWith('zed-remote-serv')) return EDITORS.get('zed')
  // VS Code's server, over SSH, in WSL or in a container, is plain Node in a folder such as ~/.cursor-server.
  if (SERVER_PROCESS.test(line)) {
    const [, product, edition = ''] = /[\\/]\.(\w+)-server(-insiders)?[\\/]/.exec(line) ?? []
    return EDITORS.get(product ? product + edition : /code-server/.test(line) ? 'code-server' : 'code') ?? product
  }
  if (!line.includes('--type=utility')) return undefined
  // A fork that is not listed. Its terminals are not given its extension host's variables.
  const { TERM_PROGRAM, VSCODE_IPC_HOOK } = machine.variables(pid, ['TERM_PROGRAM', 'VSCODE_IPC_HOOK'])
  const isFork = isHost ? TERM_PROGRAM === 'vscode' : !!VSCODE_IPC_HOOK
  return isFork ? (bundleOf(machine, process)?.name ?? titleOf(process)) : undefined
}

function desktopAppOf(machine: Machine, process: ProcessInfo, platform: NodeJS.Platform): string | undefined {
  if (platform === 'darwin') return bundleOf(machine, process)?.name
  return isElectron(machine, process) ? titleOf(process) : undefined
}

/**
 * The macOS application that a process is the main program or a helper of. A tool that one merely ships is neither, nor is
 * Python, which runs from a bundle inside its framework.
 */
export function bundleOf(machine: Machine, { pid }: ProcessInfo): { path: string; name: string } | undefined {
  const [program = ''] = machine.commandLine(pid)
  const [, path, name] = /^(\/.*?([^/]+)\.app)\/Contents\/(?:MacOS|Frameworks|XPCServices)\//.exec(program) ?? []
  return path && name && !/\.framework\/|\.app\//.test(path) ? { path, name } : undefined
}

/** Chromium runs its helpers as the same program with a `--type`. */
function isElectron(machine: Machine, { pid, name }: ProcessInfo): boolean {
  const isHelper = (each: number): boolean =>
    / --type=(?:utility|renderer|zygote|gpu-process)\b/.test(machine.commandLine(each).join(' '))
  return machine
    .processes()
    .some((each) => (each.pid === pid || (each.parent === pid && each.name === name)) && isHelper(each.pid))
}

function titleOf({ name }: ProcessInfo): string {
  return name.replace(/\.exe$/i, '').replace(/^./, (first) => first.toUpperCase())
}
