// On macOS a prompt comes as several words, and may begin as a command does: `codex "update the readme"`.
import { resolve } from 'node:path'
import { isFolder } from '../../../system/files.ts'
import { THREAD_ID } from '../thread.ts'

/** The words that can follow the commands whose names may also begin a prompt. */
const FOLLOWERS: Record<string, RegExp> = {
  login: /^status$/,
  mcp: /^(?:list|get|add|remove|login|logout|help)$/,
  plugin: /^(?:list|add|remove|install|uninstall|marketplace|help)$/,
  completion: /^(?:bash|zsh|fish|elvish|powershell)$/,
  sandbox: /^(?:macos|seatbelt|linux|landlock|windows|help)$/,
  debug: /^(?:app-server|models|prompt-input|seatbelt|landlock|help)$/,
  cloud: /^(?:exec|status|list|apply|diff|help)$/,
  features: /^(?:list|enable|disable|help)$/,
  apply: /^task_/,
  a: /^task_/,
  archive: THREAD_ID,
  unarchive: THREAD_ID,
  delete: THREAD_ID,
}
const TAKES_NO_WORD = /^(?:review|update|doctor|logout|queue|help)$/
const SURE_COMMAND = /^(?:exec|e|resume|fork|(?:app|mcp|exec)-server|remote-control|migrate-.*)$/

/**
 * The arguments before the prompt, if there is one, and the folder that a later `-C` names. `review` may have a prompt
 * of its own, but it holds its thread, so it is shown rightly as a terminal too.
 */
export function withoutPrompt(args: string[], takesValue: RegExp, hasTerminal: boolean, cwd: string | null): string[] {
  const first = args.findIndex((arg, i) => !arg.startsWith('-') && !takesValue.test(args[i - 1] ?? ''))
  if (first < 0 || isCommand(args[first] ?? '', args[first + 1])) return args
  // The first words may be the rest of a setting. Without a terminal, they cannot be a prompt.
  const command = args.findIndex((arg, i) => i >= first && SURE_COMMAND.test(arg))
  if (!hasTerminal) return command < 0 ? args : [...args.slice(0, first), ...args.slice(command)]
  const isNamedFolder = (arg: string, i: number): boolean =>
    i > first && /^(?:-C|--cd)$/.test(args[i - 1] ?? '') && isFolder(resolve(cwd ?? '/', arg))
  const folder = args.find(isNamedFolder)
  return [...args.slice(0, first), ...(folder ? ['-C', folder] : [])]
}

function isCommand(word: string, next: string | undefined): boolean {
  if (SURE_COMMAND.test(word)) return true
  const followers = Object.hasOwn(FOLLOWERS, word) ? FOLLOWERS[word] : undefined
  if (!followers && !TAKES_NO_WORD.test(word)) return false
  return next === undefined || next.startsWith('-') || followers?.test(next) === true
}
