// On macOS a prompt comes as several words, and may begin as a command does: `codex "update the readme"`.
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
export function withoutPrompt(args: string[], firstBare: number, isFolder: (path: string) => boolean): string[] {
  if (firstBare < 0 || isCommand(args[firstBare] ?? '', args[firstBare + 1])) return args
  const folder = args.find((arg, i) => i > firstBare && /^(?:-C|--cd)$/.test(args[i - 1] ?? '') && isFolder(arg))
  return [...args.slice(0, firstBare), ...(folder ? ['-C', folder] : [])]
}

function isCommand(word: string, next: string | undefined): boolean {
  if (SURE_COMMAND.test(word)) return true
  const followers = Object.hasOwn(FOLLOWERS, word) ? FOLLOWERS[word] : undefined
  if (!followers && !TAKES_NO_WORD.test(word)) return false
  return next === undefined || next.startsWith('-') || followers?.test(next) === true
}
