// Commands that change files without working on them: formatters, and git putting back what it had already.
import { isFormatter } from './checks/programs.ts'
import { programWords, type SimpleCommand } from './script.ts'

const VERBS = 'checkout|switch|stash|pull|rebase|merge|reset|restore|cherry-pick|revert|worktree|bisect|submodule'
const MOVE = new RegExp(`^(?:git (?:(?:-[Cc] \\S+|--\\S+) )*(?:${VERBS})|gh pr checkout)(?: |$)`)

export function rewritesFiles(script: SimpleCommand[]): boolean {
  const isMove = (words: string[]): boolean => /^g(?:it|h)$/.test(words[0] ?? '') && MOVE.test(words.join(' '))
  return script.map(programWords).some((words) => isMove(words) || isFormatter(words))
}
