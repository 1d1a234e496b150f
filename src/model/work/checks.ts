// The checks in a command, and what its exit status and its output will be able to say of each.
import { LIMITS } from '../limits.ts'
import { absolute } from '../paths.ts'
import { maskSecrets, storable } from '../secrets.ts'
import { oneLine } from '../text.ts'
import { flowOf, type Step } from './checks/flow.ts'
import { isFormatter, kindOf, mayRunCheck } from './checks/programs.ts'
import { isOtherFolder, isScratchFolder } from './project-files.ts'
import { programWords, type SimpleCommand } from './script.ts'
import type { CheckKind } from './work.ts'

/** A check within a command. It is stored until the command ends. */
export interface PlannedCheck {
  kind: CheckKind
  name: string
  /** The command's success means that the check passed. */
  passesWithCommand: boolean
  /** The command's failure means that the check failed. */
  failsWithCommand: boolean
  /** How much of its output is shown: all, its end, that many first lines, its failures, or what a filter left. */
  shows: 'all' | 'end' | number | 'failures' | 'some'
  /** The next check runs only if this one passes. */
  guardsNext?: true | undefined
  /** The line that the command prints after it, with `$?` for its status. With no `$?`, only if it passed. */
  echo?: string | undefined
  /** The line that the command prints only if it failed. */
  failureEcho?: string | undefined
  /** The command also prints files or logs, which may tell of another run. */
  hasOtherOutput?: true | undefined
  /** It runs outside the project, where edits are not followed. */
  isElsewhere?: true | undefined
}

export interface CheckPlan {
  checks: PlannedCheck[]
  /** It runs a formatter, which may mend what a linter found. */
  formats: boolean
}

type Found = [index: number, kind: CheckKind, folder: string | undefined]

/** A longer script is not looked into. */
const MAX_STEPS = 500

/** `project` is the session's folder. A check in a scratch folder, under a stash or before an undo is not of the work. */
export function planChecks(script: SimpleCommand[], project?: string, start = project): CheckPlan {
  const isCandidate = (command: SimpleCommand): boolean => mayRunCheck(programWords(command)[0])
  const steps = script.length <= MAX_STEPS && script.some(isCandidate) ? flowOf(script) : []
  if (steps.length === 0 || steps.length > MAX_STEPS) return { checks: [], formats: false }
  let found: Found[] = []
  let [folder, isStashed, formats] = [start, false, false]
  for (const [index, { words }] of steps.entries()) {
    const [program, first = '', second = ''] = words
    if (program === 'cd' || program === 'pushd') folder = absolute(folder, first).slice(0, LIMITS.pathChars)
    else if (program === 'git' && first === 'stash') isStashed = /^(?:$|-|push|save)/.test(second)
    else if (program === 'git' && isUndo(words) && steps[index - 1]?.next !== '&&') found = []
    else if (found.length < LIMITS.checksInCommand && mayRunCheck(program)) {
      const kind = kindOf(words)
      if (!kind) formats ||= isFormatter(words)
      else if (!isStashed && !(folder && isScratchFolder(folder, project))) found.push([index, kind, folder])
    }
  }
  const hasOtherOutput = (found.length > 0 && printsLogs(steps, found)) || undefined
  const checks = found.map(([index, kind, folder], place): PlannedCheck => {
    const step = steps[index] as Step
    const [reach, isSure] = [statusReach(steps, index), !step.isConditional]
    const following = found[place + 1]?.[0] ?? steps.length + 1
    return {
      kind,
      name: oneLine(storable(step.words.join(' '), LIMITS.detailChars)),
      passesWithCommand: isSure && reach === steps.length,
      failsWithCommand: isSure && reach === steps.length && isOnlySuspect(steps, index, 0, reach),
      shows: shownOf(steps, index),
      guardsNext: (isSure && reach > following && pipelineEnd(steps, index) < following) || undefined,
      ...(isSure && echoesOf(steps, index, reach)),
      hasOtherOutput,
      isElsewhere: (folder !== undefined && isOtherFolder(folder, project)) || undefined,
    }
  })
  return { checks, formats }
}

const isUndo = ([, verb, first = '']: string[]): boolean =>
  (verb === 'restore' && first !== '--staged') || (verb === 'checkout' && /^--$|\.[a-z]*$/.test(first))

/** The index of the first step that may run although the step at `index` failed. Past the end, the failure is the script's. */
function statusReach(steps: Step[], index: number): number {
  let { depth } = steps[index] as Step
  // Whether the operator at hand follows the step, or a group that ends with its status.
  let isOwn = true
  let hasExited = false
  for (let at = index; at < steps.length; at++) {
    const { next, nextDepth, pipefail, errexit } = steps[at] as Step
    if (nextDepth > depth) continue
    if (nextDepth < depth) [depth, isOwn, hasExited] = [nextDepth, true, false]
    const following = steps[at + 1]
    if (hasExited) continue
    if (next === '&') return at
    if (next === '|' && isOwn && !pipefail) return at + 1
    if (next === '&&') isOwn = false
    else if (!following || next === '|' || (following.command.words[0] === '}' && following.depth < depth)) continue
    else if (next === ';' ? isOwn && errexit : isFailingExit(following)) hasExited = true
    else return at + 1
  }
  return steps.length
}

const isFailingExit = ({ words }: Step): boolean => words[0] === 'exit' && words[1] !== '0'

/** They next to never fail, but for `cd`, which says so. */
const HARMLESS = new Set(
  'cd pushd popd echo printf export unset set source . true : exit mkdir sleep pwd date'.split(' '),
)
const PASSES_ON = /^(?:tail|tee|cat)$/

/** Whether no other step can have failed, of those before `end` whose failure would come as far. */
function isOnlySuspect(steps: Step[], index: number, start: number, end: number): boolean {
  const isHarmless = ({ words: [program = ':', flags = ''], command }: Step): boolean =>
    HARMLESS.has(program) ||
    (program === 'rm' && /^-\w{0,4}f/.test(flags)) ||
    (PASSES_ON.test(program) && (program !== 'cat' || flags === '' || command.input !== undefined))
  const own = steps[index] as Step
  for (let at = index - 1; at >= start; at--) {
    const step = steps[at] as Step
    if (step.next === ';' && !step.errexit && step.nextDepth === 0) break
    if (!isHarmless(step) && (step.next !== ';' || step.errexit || step.nextDepth < own.depth)) return false
  }
  return steps.slice(index + 1, end).every(isHarmless)
}

function pipelineEnd(steps: Step[], index: number): number {
  let end = index
  while (steps[end]?.next === '|' && end + 1 < steps.length) end++
  return end
}

function shownOf(steps: Step[], index: number): PlannedCheck['shows'] {
  const own = steps[index] as Step
  let shows = 'all' as PlannedCheck['shows']
  const pipeline = steps.slice(index, pipelineEnd(steps, index) + 1)
  const isCutShort = own.command.words.some((word) => /^g?timeout$/.test(word))
  if (own.isCaptured || pipeline.some(({ command, next }) => command.outputs.length > 0 || next === '&')) return 'some'
  for (const { words } of pipeline.slice(1)) {
    const [program = '', ...rest] = words
    const text = rest.join(' ')
    const isGrep = /^(?:e?grep|rg)$/.test(program)
    if (program === 'head') shows = shows === 'all' ? Number(/\d+/.exec(text)?.[0] ?? 10) : 'some'
    else if (program === 'tail') shows = shows === 'all' ? 'end' : shows
    else if (isGrep && /(?:^| )-[a-z]*v/i.test(text)) shows = /error|fail/i.test(text) ? 'some' : shows
    else if (isGrep) shows = /fail/i.test(text) && typeof shows !== 'number' && shows !== 'some' ? 'failures' : 'some'
    else if (program !== 'tee' && program !== 'cat') shows = 'some'
  }
  return isCutShort ? 'some' : shows
}

const ECHO_CHARS = 80

/** The line that a step prints, with `$?` for `status`. Undefined if any more of it is unknown. */
function echoedLine(step: Step | undefined, status?: RegExp): string | undefined {
  if (step?.words[0] !== 'echo' || step.command.outputs.length > 0 || step.next === '|') return undefined
  const typed = step.words.slice(1).join(' ').trim()
  if (typed.length > ECHO_CHARS || maskSecrets(typed) !== typed || /^-[en] /.test(typed)) return undefined
  const parts = status ? typed.split(status) : [typed]
  const isKnown = parts.length === (status ? 2 : 1) && !/[$`\\\n]/.test(parts.join(''))
  return isKnown && typed ? parts.join('$?') : undefined
}

const FIRST_OF_PIPELINE = /\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?|\$LASTEXITCODE/
const STATUS = /\$\?|\$LASTEXITCODE/

function echoesOf(steps: Step[], index: number, reach: number): Pick<PlannedCheck, 'echo' | 'failureEcho'> {
  const end = pipelineEnd(steps, index)
  const { next } = steps[end] as Step
  // After a pipe, `$?` is the last filter's.
  const isKept = reach > end && isOnlySuspect(steps, index, 0, end + 1)
  if (next === ';') {
    const status = isKept ? STATUS : end > index && steps[index - 1]?.next !== '|' ? FIRST_OF_PIPELINE : undefined
    if (!status) return {}
    const [, variable, value = ''] = /^(\w+)=(.*)/.exec(steps[end + 1]?.command.words.join(' ') ?? '') ?? []
    if (!variable || !status.test(value)) return { echo: echoedLine(steps[end + 1], status) }
    const saved = new RegExp(`\\$${variable}\\b|\\$\\{${variable}\\}`)
    return { echo: steps.slice(end + 2, end + 8).flatMap((step) => echoedLine(step, saved) ?? [])[0] }
  }
  const isHandled = steps[reach - 1]?.next === '||' && isOnlySuspect(steps, index, 0, reach)
  return {
    echo: next === '&&' && reach > end + 1 ? echoedLine(steps[end + 1]) : undefined,
    failureEcho: isHandled ? echoedLine(steps[reach]) : undefined,
  }
}

const PRINTERS = /^(?:cat|tail|head|grep|rg|sed|gh|curl|docker|kubectl)$/

/** A file that a check's own output was sent to does not count. */
function printsLogs(steps: Step[], found: Found[]): boolean {
  const checks = new Set(found.map(([index]) => index))
  const own = new Set<string>()
  for (const index of checks) {
    for (const { words, command } of steps.slice(index, pipelineEnd(steps, index) + 1)) {
      for (const { path } of command.outputs) own.add(path)
      if (words[0] === 'tee') own.add(words.at(-1) ?? '')
    }
  }
  return steps.some(({ words, command }, index) => {
    if (!PRINTERS.test(words[0] ?? '') || checks.has(index) || steps[index - 1]?.next === '|') return false
    if (command.outputs.length > 0 || words.some((word) => own.has(word))) return false
    return words[0] === 'gh' || words.some((word) => /\blogs?\b|\.(?:out|output|txt)$/.test(word))
  })
}
