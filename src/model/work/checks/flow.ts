// A script as a flat list of steps, each with how deep it is in brackets, blocks and `bash -c`.
import { parseScript, programWords, type SimpleCommand } from '../script.ts'
import { programName, unwrapped } from './programs.ts'

export interface Step {
  /** From the program on. Empty for `}`, `fi` and a bare assignment. */
  words: string[]
  command: SimpleCommand
  next: SimpleCommand['next']
  depth: number
  /** The depth at which `next` stands. */
  nextDepth: number
  /** It may not have run, may have run many times, or has its status turned round. */
  isConditional: boolean
  /** Its output is the value of a variable, or that of its shell is sent away. */
  isCaptured: boolean
  isInSubshell: boolean
  pipefail: boolean
  errexit: boolean
}

type Scope = Pick<Step, 'isConditional' | 'isCaptured' | 'pipefail' | 'errexit'>

const MAX_NESTING = 3
const BLOCKS = new Set(['if', 'for', 'while', 'until', 'case'])
const LEADS = new Set([...BLOCKS, '{', '!', 'then', 'else', 'elif', 'do', 'time'])
const ENDS = new Set(['}', 'fi', 'done', 'esac'])

export function flowOf(script: SimpleCommand[]): Step[] {
  const steps: Step[] = []
  addSteps(steps, script, { isConditional: false, isCaptured: false, pipefail: false, errexit: false }, 0, 0)
  return steps
}

function addSteps(steps: Step[], script: SimpleCommand[], outer: Scope, base: number, nesting: number): void {
  const scopes: Scope[] = []
  let scope = outer
  let follows: Step['next'] = ''
  const enter = (isConditional: boolean): void => {
    scopes.push(scope)
    if (isConditional || follows === '||') scope = { ...scope, isConditional: true }
  }
  const leave = (): void => {
    scope = scopes.pop() ?? scope
  }
  for (const [index, command] of script.entries()) {
    const { words: typed, next } = command
    const [opens, closes] = [bracketsApart(command, script[index - 1]), bracketsApart(command, script[index + 1])]
    let isConditional = follows === '||'
    for (let count = 0; count < opens; count++) enter(false)
    for (const word of typed) {
      if (!LEADS.has(word)) break
      if (word === '!') isConditional = true
      else if (word === '{' || BLOCKS.has(word)) enter(word !== '{')
    }
    // A function's body runs when it is called, if ever.
    if (typed[0] === 'function' || (typed[1] === '{' && !LEADS.has(typed[0] ?? ''))) enter(true)
    const isEnd = ENDS.has(typed[0] ?? '')
    if (isEnd) leave()
    const words = isEnd ? [] : programWords(command)
    if (words[0] === 'set') scope = withOptions(scope, words)

    const depth = base + scopes.length
    const { isCaptured, pipefail, errexit } = scope
    isConditional ||= scope.isConditional
    const count = steps.length
    const inner = nesting < MAX_NESTING ? innerScript(command, words) : undefined
    if (inner) {
      const isSentAway = words.length === 0 || command.outputs.length > 0 || command.hidesErrors === true
      const shell = { isConditional, isCaptured: isCaptured || isSentAway, pipefail: false, errexit: false }
      addSteps(steps, parseScript(inner.text), withOptions(shell, inner.options), depth + 1, nesting + 1)
    }
    if (steps.length === count) {
      const isInSubshell = nesting > 0 || Boolean(command.subshells?.length)
      steps.push({
        words,
        command,
        next,
        depth,
        nextDepth: depth,
        isConditional,
        isCaptured,
        isInSubshell,
        pipefail,
        errexit,
      })
    }
    for (let count = 0; count < closes; count++) leave()
    const last = steps.at(-1) as Step
    last.next = next
    last.nextDepth = base + scopes.length
    // A whole pipeline is skipped or not.
    if (next !== '|') follows = next
  }
}

/** How many of its subshells `other` is not in. */
function bracketsApart({ subshells }: SimpleCommand, other: SimpleCommand | undefined): number {
  return subshells?.filter((place) => !other?.subshells?.includes(place)).length ?? 0
}

function withOptions(scope: Scope, words: string[]): Scope {
  let { pipefail, errexit } = scope
  words.forEach((word, index) => {
    if (word === 'pipefail') pipefail = !words[index - 1]?.startsWith('+')
    else if (/^[-+][a-z]{0,6}e[a-z]{0,6}$/.test(word)) errexit = word.startsWith('-')
  })
  return { ...scope, pipefail, errexit }
}

/** The script of `bash -c`, or of `out=$(…)`, whose status is the command's. */
function innerScript(command: SimpleCommand, outer: string[]): { text: string; options: string[] } | undefined {
  if (outer.length === 0) {
    const text = /^\w+=\$\((.*)\)$/s.exec(command.words.at(-1) ?? '')?.[1]
    return text ? { text, options: [] } : undefined
  }
  const words = unwrapped(outer)
  if (!/^(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)$/.test(programName(words[0]))) return undefined
  const at = words.findIndex((word) => /^(?:-[a-z]{0,4}c|-Command|\/[cC])$/.test(word))
  if (at < 0) return undefined
  const isPosix = /^-[a-z]/.test(words[at] ?? '')
  return { text: isPosix ? (words[at + 1] ?? '') : words.slice(at + 1).join(' '), options: words.slice(1, at + 1) }
}
