// Codex's processes, and what each is for.
import { join, resolve } from 'node:path'
import type { Machine, ProcessInfo } from '../../../system/machine.ts'
import { realFolder } from '../../../system/places.ts'
import { THREAD_ID } from '../thread.ts'
import { withoutPrompt } from './loose-arguments.ts'
import { PROGRAM } from './running.ts'

export interface CodexProcess {
  pid: number
  startedAt: number
  /** `server` runs threads for the program that started it, and `headless` for a script. `other` runs and shows none. */
  role: 'terminal' | 'daemon' | 'server' | 'headless' | 'other'
  hasTerminal: boolean
  folder: string | undefined
  /** The id that followed `resume`. */
  resumes: string | undefined
}

const TAKES_VALUE =
  /^(-[cimpsaC]|--(config|listen|code-mode-host|startup-client-info|cloud-skills-snapshot|enable|disable|remote(-auth-token-env)?|env|image|model|local-provider|profile|sandbox|cd|add-dir|ask-for-approval))$/
const HEADLESS = /^(exec|e|review|mcp-server)$/
const OTHER =
  /^(login|logout|mcp|plugin|remote-control|completion|update|doctor|sandbox|debug|apply|a|queue|(un)?archive|delete|migrate-[-\w]+|cloud|exec-server|features|help)$/

/** Those that use `root` as their home. */
export function codexProcesses(root: string, machine: Machine): CodexProcess[] {
  return machine
    .processes()
    .filter(({ pid, name }) => PROGRAM.test(name) && usesRoot(pid, root, machine))
    .map((info) => describeProcess(info, machine))
}

function usesRoot(pid: number, root: string, machine: Machine): boolean {
  const { CODEX_HOME, HOME } = machine.variables(pid, ['CODEX_HOME', 'HOME'])
  const home = CODEX_HOME ? resolve(machine.workingFolder(pid) ?? '', CODEX_HOME) : HOME && join(HOME, '.codex')
  return !home || canonical(home) === canonical(root)
}

export function describeProcess({ pid, name, startedAt, tty }: ProcessInfo, machine: Machine): CodexProcess {
  const [program = '', ...given] = machine.commandLine(pid)
  const args = given.flatMap(
    (arg) => /^(--[-\w]+)=(.*)$/s.exec(arg)?.slice(1) ?? /^(-C)=?(.+)$/s.exec(arg)?.slice(1) ?? arg,
  )
  const cwd = machine.workingFolder(pid)
  const words = machine.splitsArguments ? withoutPrompt(args, TAKES_VALUE, tty !== null, cwd) : args
  const option = (...names: string[]): string | undefined => words.find((_, i) => names.includes(words[i - 1] ?? ''))
  const [command = '', target] = words.filter((arg, i) => !arg.startsWith('-') && !TAKES_VALUE.test(words[i - 1] ?? ''))

  let role: CodexProcess['role'] = 'terminal'
  if (HEADLESS.test(command)) role = 'headless'
  if (command === 'app-server') role = option('--listen')?.startsWith('unix:') ? 'daemon' : 'server'
  // Zed's adapter, of its early versions, has Codex built in.
  if (name.startsWith('codex-acp')) role = 'server'
  const isServerTool = command === 'app-server' && (target === 'daemon' || target === 'proxy')
  // Codex runs itself again as its sandbox, and to apply a patch.
  const isInner = /codex-linux-sandbox$/.test(program) || args[0]?.startsWith('--codex-run-as')
  if (OTHER.test(command) || isServerTool || isInner || option('--remote')?.startsWith('ws')) role = 'other'
  return {
    pid,
    role,
    startedAt: startedAt ?? 0,
    hasTerminal: tty !== null,
    folder: cwd === null ? undefined : resolve(cwd, option('-C', '--cd') ?? '.'),
    resumes: command === 'resume' ? target?.match(THREAD_ID)?.[0] : undefined,
  }
}

/** One spelling for a folder that is reached through a symlink, or named in decomposed characters. */
export function canonical(path: string): string {
  return realFolder(path).normalize()
}
