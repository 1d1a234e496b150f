// Where each simple command of a script runs, and whether it does, as far as the script's words tell.
import { absolute, isAbsolutePath } from '../paths.ts'
import { unwrapped } from './checks/programs.ts'
import { parseScript, programWords, type SimpleCommand } from './script.ts'

export interface Step {
  command: SimpleCommand
  /** Without its folder. */
  program: string
  args: string[]
  /** Absolute, or relative to where the script starts. Undefined after a `cd` to somewhere unknown. */
  folder: string | undefined
  /** The variables that the script has set to plain text. */
  variables: ReadonlyMap<string, string>
  /** Nothing that is likely to fail, and no condition, comes before it. */
  alwaysRuns: boolean
  /** If the script succeeded, then this ran and succeeded. */
  decidesStatus: boolean
  /** A later command may be why the script failed. */
  precedesRisk: boolean
}

/** These hardly ever fail. */
const SAFE = new Set([
  '',
  ...'cd pushd popd mkdir touch cat tee echo printf sed perl mv cp rm chmod set export true'.split(' '),
])
const OPENS_BLOCK = new Set(['if', 'for', 'while', 'until', 'case'])
const CLOSES_BLOCK = new Set(['fi', 'done', 'esac'])
/** Variables, substitutions, patterns, and the home folder, which may have been another machine's. */
const UNKNOWN = /[$`*?\n]|^~|\{.*,.*\}|^\{\}$|^$/
const MAX_VARIABLES = 32
const MAX_PATH_CHARS = 1000

/** Without the wrappers that a check may have too, but for a container, whose files are its own. */
function wordsOf(command: SimpleCommand): string[] {
  const words = programWords(command)
  return words.some((word) => /^(?:docker|podman)(?:-compose)?$/.test(word)) ? words : unwrapped(words)
}

/** The commands of `bash -c` in its place, where they mean the same there. */
function inlined(command: SimpleCommand, index: number, script: SimpleCommand[]): SimpleCommand[] {
  const [program = '', flag = '', text = ''] = wordsOf(command)
  if (!/(?:^|\/)(?:ba|z)?sh$/.test(program) || !/^-l?c$/.test(flag) || command.expands) return [command]
  const inner = parseScript(text)
  const isChain = inner.every(({ next }) => next === '&&' || next === '')
  const isPlain = inner.length > 0 && command.outputs.length === 0 && !inner.some(({ subshells }) => subshells)
  if (!isPlain || !(isChain || script.length === 1)) return [command]
  const subshells = [...(command.subshells ?? []), -1 - index]
  return inner.map((each) => ({ ...each, subshells, next: each.next || command.next }))
}

export function stepsOf(outer: SimpleCommand[]): Step[] {
  const script = outer.flatMap(inlined)
  const folders = new Map<number | undefined, string | undefined>([[undefined, '.']])
  let variables: ReadonlyMap<string, string> = new Map()
  let [blocks, isReached, mayHaveEnded, endsOnError] = [0, true, false, false]
  const conditional = new Set<Step>()
  const steps = script.map((command, index): Step => {
    const [path = '', ...args] = wordsOf(command)
    const program = path.slice(path.lastIndexOf('/') + 1)
    const [keyword = ''] = command.words.filter((word, at) => at > 0 || !/^(?:then|else|do)$/.test(word))
    if (OPENS_BLOCK.has(keyword)) blocks++
    const scope = command.subshells?.findLast((each) => folders.has(each))
    const alwaysRuns = isReached && blocks === 0 && !mayHaveEnded
    const step = { command, program, args, folder: folders.get(scope), variables, alwaysRuns }
    const whole = { ...step, decidesStatus: false, precedesRisk: false }
    if (blocks > 0 || script[index - 1]?.next === '||') conditional.add(whole)
    if (CLOSES_BLOCK.has(keyword)) blocks = Math.max(0, blocks - 1)

    if (/^(?:cd|pushd|popd)$/.test(program)) {
      const target = args.find((word) => !/^-[-LP]$/.test(word))
      const isKnown = target && target !== '-' && !conditional.has(whole)
      folders.set(command.subshells?.at(-1), isKnown ? pathIn(whole, target) : undefined)
    } else if (program === '' || program === 'export' || program === 'for') variables = assigned(whole)
    if (program === 'set' && /^-\w*e/.test(args[0] ?? '')) endsOnError = true
    const isSafe = SAFE.has(program)
    if (endsOnError && !isSafe) mayHaveEnded = true
    if (command.next === '&&') isReached &&= isSafe
    else if (command.next !== '|') isReached = command.next !== '||'
    return whole
  })

  let [decides, isRisky] = [true, false]
  for (const step of steps.toReversed()) {
    const { next } = step.command
    if (next === '||' || next === '&' || (next === ';' && !endsOnError)) decides = false
    step.decidesStatus = decides && next !== '|' && !conditional.has(step)
    step.precedesRisk = isRisky
    isRisky ||= !SAFE.has(step.program)
  }
  return steps
}

function assigned({ command, program, args, variables }: Step): ReadonlyMap<string, string> {
  const after = new Map(variables)
  if (program === 'for') after.delete(args[0] ?? '')
  for (const word of command.words) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(word) ?? []
    const text = name && expanded(value, variables)
    if (text && after.size < MAX_VARIABLES) after.set(name, text)
    else if (name) after.delete(name)
  }
  return after
}

function expanded(word: string, variables: Step['variables']): string | undefined {
  if (word.length > MAX_PATH_CHARS) return undefined
  const text = word.replace(/\$(\w+)|\$\{(\w+)\}/g, (typed, bare, braced) => variables.get(bare ?? braced) ?? typed)
  return text.length > MAX_PATH_CHARS || UNKNOWN.test(text) ? undefined : text
}

/** The path that a word of the step names: absolute, or relative to where the script starts. */
export function pathIn({ folder, variables }: Pick<Step, 'folder' | 'variables'>, word: string): string | undefined {
  const path = expanded(word, variables)
  if (path === undefined || isAbsolutePath(path)) return path
  return folder && folder.length < MAX_PATH_CHARS ? absolute(folder, path) : undefined
}
