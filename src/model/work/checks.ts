// The checks in a command, and what its exit status and its output will be able to say of each.
import { LIMITS } from '../limits.ts'
import { comparable } from '../paths.ts'
import { maskSecrets, storable } from '../secrets.ts'
import { oneLine } from '../text.ts'
import { flowOf, type Step } from './checks/flow.ts'
import { foldersOf, placeOf } from './checks/places.ts'
import { isFormatter, kindOf, mayRunCheck, tellsOfFailure } from './checks/programs.ts'
import { type Undo, undoOf } from './checks/undo.ts'
import { isOtherFolder, isScratchFolder, nameInProject } from './project-files.ts'
import { programWords, type SimpleCommand } from './script.ts'
import type { CheckKind } from './work.ts'

/** A check within a command. It is stored until the command ends. */
export interface PlannedCheck {
  kind: CheckKind
  /** With its folder, unless that is the session's. */
  name: string
  place?: string | undefined
  /** The command's success means that the check passed. */
  passesWithCommand: boolean
  /** The command's failure means that the check failed. */
  failsWithCommand: boolean
  /** How much of its output is shown: all, its end, that many first lines, its failures, or what a filter left. */
  shows: 'all' | 'end' | number | 'failures' | 'some'
  /** Set if its errors would be seen: within that many lines, and for a script only if it runs a known program. */
  silence?: { lines: number; isScript: boolean } | undefined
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
  undo?: Undo | undefined
}

type Found = [index: number, kind: CheckKind, folder: string | undefined]

/** A longer script is not looked into. */
const MAX_STEPS = 500

/** `project` is the session's folder. A check in a scratch folder, under a stash or before an undo is not of the work. */
export function planChecks(script: SimpleCommand[], project?: string, start = project): CheckPlan {
  const isCandidate = (command: SimpleCommand): boolean => {
    const words = programWords(command)
    return mayRunCheck(words[0]) || undoOf(words) !== undefined
  }
  const steps = script.length <= MAX_STEPS && script.some(isCandidate) ? flowOf(script) : []
  if (steps.length === 0 || steps.length > MAX_STEPS) return { checks: [], formats: false }
  let found: Found[] = []
  let [formats, undo] = [false, undefined as Undo | undefined]
  let folders: (string | undefined)[] | undefined
  for (const [index, { words }] of steps.entries()) {
    const own = undoOf(words)
    if (own === 'pop' && undo === 'stash') undo = undefined
    else if (own) {
      if (own === 'pop' || (own === 'restore' && steps[index - 1]?.next !== '&&')) found = []
      if (undo !== 'stash') undo = own
    } else if (found.length < LIMITS.checksInCommand && mayRunCheck(words[0])) {
      const kind = kindOf(words)
      if (!kind) formats ||= isFormatter(words)
      if (!kind || undo === 'stash') continue
      folders ??= foldersOf(steps, start)
      const folder = folders[index]
      if (!(folder && isScratchFolder(folder, project))) found.push([index, kind, folder])
    }
  }
  const hasOtherOutput = (found.length > 0 && printsLogs(steps, found)) || undefined
  const checks = found.map(([index, kind, folder], place): PlannedCheck => {
    const step = steps[index] as Step
    const [reach, isSure] = [statusReach(steps, index), !step.isConditional]
    const following = found[place + 1]?.[0] ?? steps.length + 1
    const name = oneLine(storable(step.words.join(' '), LIMITS.detailChars))
    const isAway = folder && folder !== project && comparable(folder) !== comparable(project ?? start ?? '')
    const passesWithCommand = isSure && reach === steps.length
    const outlets = outletsOf(steps, index)
    const shows = shownOf(step, outlets)
    return {
      kind,
      name: isAway ? `${name} (in ${oneLine(storable(nameInProject(folder, project), LIMITS.detailChars))})` : name,
      place: placeOf(name, folder),
      passesWithCommand,
      failsWithCommand: passesWithCommand && isOnlySuspect(steps, index, 0, reach),
      shows,
      silence: passesWithCommand || shows === 'some' ? undefined : silenceOf(step, outlets, steps),
      guardsNext: (isSure && reach > following && pipelineEnd(steps, index) < following) || undefined,
      ...(isSure && echoesOf(steps, index, reach)),
      hasOtherOutput,
      isElsewhere: (folder !== undefined && isOtherFolder(folder, project)) || undefined,
    }
  })
  return { checks, formats, undo }
}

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

/** The pipelines that a step's output goes through: its own, and those after the groups that it is in. */
function outletsOf(steps: Step[], index: number): Step[][] {
  const outlets: Step[][] = []
  let depth = Number.POSITIVE_INFINITY
  for (let at = index; at < steps.length && depth > 0; at++) {
    if ((steps[at] as Step).nextDepth >= depth) continue
    const end = pipelineEnd(steps, at)
    outlets.push(steps.slice(at, end + 1))
    depth = (steps[end] as Step).nextDepth
    at = end
  }
  return outlets
}

const filtersIn = (outlets: Step[][]): Step[] => outlets.flatMap((pipeline) => pipeline.slice(1))

function silenceOf(own: Step, outlets: Step[][], steps: Step[]): PlannedCheck['silence'] {
  const isShell = ({ command }: Step): boolean => command.words[0] === 'exec'
  if ([...outlets.flat(), ...steps.filter(isShell)].some(({ command }) => command.hidesErrors)) return undefined
  let lines = Number.MAX_SAFE_INTEGER
  for (const { words } of filtersIn(outlets)) {
    if (words[0] === 'tee' || words[0] === 'cat') continue
    const cut = /^(?:head|tail)(?: (?:-n ?|-|--lines=)(\d+))?$/.exec(words.join(' '))
    if (!cut) return undefined
    lines = Math.min(lines, Number(cut[1] ?? 10))
  }
  return { lines, isScript: !tellsOfFailure(own.words) }
}

function shownOf(own: Step, outlets: Step[][]): PlannedCheck['shows'] {
  let shows = 'all' as PlannedCheck['shows']
  const isCutShort = own.command.words.some((word) => /^g?timeout$/.test(word))
  if (own.isCaptured || outlets.flat().some(({ command, next }) => command.outputs.length > 0 || next === '&'))
    return 'some'
  for (const { words } of filtersIn(outlets)) {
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
