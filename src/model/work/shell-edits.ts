// The files that a shell command writes or removes, as far as its words tell.
import type { Change } from '../events.ts'
import { absolute, lastName } from '../paths.ts'
import type { SimpleCommand } from './script.ts'
import { inPlaceEditBy, printedBy, signed } from './shell-text.ts'
import { pathIn, type Step, stepsOf } from './steps.ts'

export interface ShellEdit {
  /** Absolute, or relative to the folder that the command starts in. */
  path: string
  change?: Change | undefined
  movedFrom?: string
  /** What `git` removes was surely part of the project. */
  removedBy?: 'rm' | 'git'
  /** It happened even if the command as a whole failed. */
  survivesFailure: boolean
}

const EDITOR = /(?:^|\/)(?:tee|g?sed|perl|mv|rm|unlink|(?:ba|z)?sh)$/
/** What these print is a file's new text. What any other program prints is a report. */
const FILTERS = new Set(['cat', 'echo', 'printf', 'sed', 'awk', 'jq', 'yq'])
/** Right in the temporary folder, and so in no project. */
const SCRATCH = /^(?:\/private|\/var)?\/tmp\/[^/]+$/
const NO_SOURCE = /^\/(?:dev|proc|sys)\/|\.(?:log|out|err|pid)$|(?:^|[\\/])\.git[\\/]|^(?:-|nul)$/i
/** What a tool makes, and makes again. */
const BUILT =
  /(?:^|\/)(?:dist|build|out|target|obj|coverage|vendor|venv|generated|__pycache__|[\w-]+\.egg-info|\.(?!github\/)[\w-]*(?:cache|next|nuxt|turbo|venv|output))(?:\/|$)|(?:\.(?:lockb?|pyc|o|so|a|class|exe|test|map|tsbuildinfo|db|sqlite3?|zip|t?gz|tar|sock|swp|DS_Store|coverage)|-(?:lock\.\w+|wal|shm))$/
/** Any other folder that is removed, and any other file with no extension, is more often a build's or a trial's. */
const IN_SOURCES = /(?:^|\/)(?:src|lib|app|tests?|docs)\/[^/]/
const MAX_FILES = 200

export function shellEditsIn(script: SimpleCommand[]): ShellEdit[] {
  const mayEdit = ({ words, outputs }: SimpleCommand): boolean =>
    outputs.some(({ path }) => path !== '/dev/null') || words.some((word) => word.length < 40 && EDITOR.test(word))
  if (!script.some(mayEdit)) return []
  const files = new Map<string, ShellEdit[]>()
  let piped: string | undefined
  for (const step of stepsOf(script)) {
    const text = printedBy(step, piped)
    piped = step.command.next === '|' ? text : undefined
    for (const path of remadeBy(step)) if (files.get(path)?.[0]?.removedBy) files.delete(path)
    if (!(step.alwaysRuns || step.decidesStatus)) continue
    const survivesFailure = step.alwaysRuns && step.precedesRisk
    for (const [word, change] of writesOf(step, text)) {
      const path = pathIn(step, word)
      if (!path || NO_SOURCE.test(path) || files.size >= MAX_FILES) continue
      files.set(path, combined(files.get(path) ?? [], { path, change, survivesFailure }))
    }
    for (const path of removalsOf(step).slice(0, MAX_FILES - files.size)) {
      const removedBy = step.program === 'git' ? 'git' : 'rm'
      const isOwn = files.get(path)?.some(({ change }) => change && 'content' in change)
      const isSource = !BUILT.test(path) && (/[^/]\.\w+$/.test(path) || IN_SOURCES.test(path))
      files.delete(path)
      if (removedBy === 'git' || (isSource && !isOwn)) files.set(path, [{ path, removedBy, survivesFailure }])
    }
    for (const [from, path] of movesOf(step).slice(0, MAX_FILES - files.size)) {
      // A file that the script wrote only to move it is its way to write the other.
      const written = files.get(from)?.map((edit) => ({ ...edit, path, survivesFailure }))
      if (!written && !hasExtension(from)) continue
      files.delete(from)
      if (!NO_SOURCE.test(path)) files.set(path, written ?? [{ path, movedFrom: from, survivesFailure }])
    }
  }
  return [...files.values()].flat().filter(({ path }) => !SCRATCH.test(path))
}

function writesOf(step: Step, text: string | undefined): [word: string, change: Change | undefined][] {
  const { program, args, command } = step
  const inPlace = inPlaceEditBy(step)
  if (inPlace) return inPlace.files.map((file) => [file, inPlace.diff ? { diff: inPlace.diff } : undefined])
  const appends = args.some((word) => word === '--append' || /^-\w*a/.test(word))
  const teed = args.filter((word) => !word.startsWith('-')).map((path) => ({ path, appends }))
  const targets = program === 'tee' ? (text === undefined ? [] : teed) : FILTERS.has(program) ? command.outputs : []
  return targets.map(({ path, appends }) => {
    if (text === undefined) return [path, undefined]
    return [path, appends ? { diff: `@@\n${signed('+', text)}` } : { content: text }]
  })
}

/** Joins a script's writes to one file, since records of one call are told apart only by their counts of lines. */
function combined(earlier: ShellEdit[], edit: ShellEdit): ShellEdit[] {
  const [last, { change }] = [earlier.at(-1), edit]
  if (!last || last.removedBy || (change && 'content' in change)) return [edit]
  if (!change) return earlier
  if (!last.change) return [...earlier, edit]
  const isAppended = !/\n[-@]/.test(change.diff)
  const joined = (all: Change): ShellEdit[] => [...earlier.slice(0, -1), { ...edit, change: all }]
  if ('diff' in last.change) return joined({ diff: `${last.change.diff}\n${change.diff}` })
  const added = change.diff.slice('@@\n+'.length).replaceAll('\n+', '\n')
  return isAppended ? joined({ content: `${last.change.content}${added}\n` }) : [...earlier, edit]
}

const pathsIn = (step: Step, words: string[]): string[] =>
  words.flatMap((word) => (!word.startsWith('-') && pathIn(step, word.replace(/(?<=.)\/$/, ''))) || [])

function removalsOf(step: Step): string[] {
  const { program, args } = step
  const words =
    program === 'rm' || program === 'unlink' ? args : program === 'git' && args[0] === 'rm' ? args.slice(1) : []
  return words.some((word) => /^-[a-z]*n|^--(?:cached|dry-run|help)/.test(word)) ? [] : pathsIn(step, words)
}

/** The files that may be there again after it. */
function remadeBy(step: Step): string[] {
  const { program, args, command } = step
  const makes = /^(?:cp|ln|touch|git (?:checkout|restore))$/.test(program === 'git' ? `git ${args[0]}` : program)
  return pathsIn(step, [...(makes ? args : []), ...command.outputs.map(({ path }) => path)])
}

/** What has none may be a folder. */
const hasExtension = (path: string): boolean => /\.\w+$/.test(path)

function movesOf(step: Step): [from: string, to: string][] {
  const { program, args } = step
  const words = program === 'mv' ? args : program === 'git' && args[0] === 'mv' ? args.slice(1) : []
  if (words.some((word) => /^-\w*[tn]|^--(?:target|dry-run|no-clobber)/.test(word))) return []
  const sources = words.filter((word) => !word.startsWith('-'))
  const target = sources.pop() ?? ''
  return sources.flatMap((source): [string, string][] => {
    const isFolder = sources.length > 1 || /[./]$/.test(target) || (hasExtension(source) && !hasExtension(target))
    const [from, to] = [pathIn(step, source), pathIn(step, target)]
    return from && to ? [[from, isFolder ? absolute(to, lastName(from)) : to]] : []
  })
}
