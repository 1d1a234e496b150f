// Reads a client's options from its process's command line. Only the flags that its adapter lists are kept.
import { isAbsolute, resolve, win32 } from 'node:path'
import type { ClientOptions, Flag } from '../../clients/options.ts'
import { parseObject } from '../../model/json.ts'
import { type Options, storableOptions } from '../../model/options.ts'
import { statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import { realFolder } from '../../system/places.ts'
import { isValue } from '../sessions/resume-flags.ts'

const RUNTIME = /^(?:node|bun)[\d.]*(?:\.exe)?$/i
const INLINE_JSON = /^\s*[{[]/

/** Undefined when the command line cannot be read, or is of a process that only shows the session. */
export function optionsOf(pid: number, known: ClientOptions, machine: Machine, platform: string): Options | undefined {
  const [program, ...rest] = machine.commandLine(pid)
  const words = RUNTIME.test(win32.basename(program ?? '')) ? rest.slice(rest.findIndex(isBare) + 1) : rest
  if (program === undefined || words[0] === 'attach') return undefined
  const options = parseOptions(
    words,
    known,
    platform === 'linux' || platform === 'win32',
    (path) => !!statOf(resolved(path, pid, machine) ?? ''),
  )
  for (const [name, values] of Object.entries(options)) {
    if (!values || known.flags[name]?.takes !== 'path') continue
    const paths = values.flatMap((path) => resolved(path, pid, machine) ?? [])
    options[name] = paths.length === values.length ? paths : null
  }
  return storableOptions(options)
}

/** A client may have moved since it was started, as into a worktree. Its PWD still names the folder of that time. */
function resolved(path: string, pid: number, machine: Machine): string | undefined {
  if (isAbsolute(path)) return resolve(path)
  const { PWD, HOME } = machine.variables(pid, ['PWD', 'HOME'])
  if (HOME && /^~(?:[/\\]|$)/.test(path)) return resolve(HOME + path.slice(1))
  const folders = [machine.workingFolder(pid), PWD && isAbsolute(PWD) && realFolder(PWD)]
  const paths = folders.flatMap((folder) => (folder ? resolve(folder, path) : []))
  return paths.find(statOf) ?? paths[0]
}

const isBare = (word: string | undefined): word is string => word !== undefined && !word.startsWith('-')

/**
 * Without `isExact`, the words were split at every space but those in a path that exists. A prompt could then pass for flags, so
 * the reading ends at the first word that may be part of one.
 */
function parseOptions(
  commandLine: string[],
  known: ClientOptions,
  isExact: boolean,
  exists: (path: string) => boolean,
): Options {
  const options: Options = {}
  const words = [...commandLine]
  for (let word = words.shift(); word !== undefined && word !== '--'; word = words.shift()) {
    const [, name = word, joined] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? /^(-[a-zA-Z])=?(.+)$/s.exec(word) ?? []
    const found = flagNamed(known, name, joined ?? words[0])
    if (known.shorthands && Object.hasOwn(known.shorthands, name)) {
      if (joined === undefined || joined === 'true') Object.assign(options, known.shorthands[name])
    } else if (!found) {
      const isSkipped = known.skips?.test(name)
      if (!isSkipped && !isExact) return { ...options, ...unreadLimits(words, known) }
      if (isSkipped && joined === undefined && isBare(words[0])) words.shift()
    } else if (!found.flag.takes) {
      if (joined === undefined || joined === 'true') options[found.option] = []
    } else {
      const { option, flag, key } = found
      if (!isExact && flag.takes === 'rule' && joined === undefined) joinBrackets(words)
      const given = joined === undefined ? words.splice(0, valueCount(flag, words)) : [joined]
      if (!isExact && flag.split) joinJson(given, words)
      const isWhole = isExact || flag.takes === 'text' || INLINE_JSON.test(given[0] ?? '')
      const parts = isWhole ? flag.split?.(given[0] ?? '') : undefined
      if (parts) {
        Object.assign(options, parts)
        if (!isExact && flag.takes === 'text' && isBare(words[0])) return { ...options, ...unreadLimits(words, known) }
        continue
      }
      const mayBeCut = !isExact && !isSurelyWhole(flag, given, words[0], exists)
      const values = mayBeCut ? null : valuesOf(flag, given, key)
      const earlier = flag.many ? options[option] : undefined
      if (given.length > 0) options[option] = values && earlier !== null ? [...(earlier ?? []), ...values] : null
      if (mayBeCut) return { ...options, ...unreadLimits(words, known) }
    }
  }
  return options
}

function isSurelyWhole(
  flag: Flag,
  given: string[],
  next: string | undefined,
  exists: (path: string) => boolean,
): boolean {
  if (flag.takes === 'word' || flag.takes === 'text') return flag.takes === 'word'
  if (flag.takes === 'rule') return given.every(isBalanced) && !isBare(next)
  const paths = given.flatMap((value) => (flag.commas ? value.split(',') : value))
  // With both `my` and `my project` on disk, `project` may as well be a prompt.
  const hasRival = (path: string): boolean => [...path.matchAll(/ /g)].some(({ index }) => exists(path.slice(0, index)))
  return !paths.some(hasRival) && ((given.length <= 1 && !isBare(next)) || paths.every(exists))
}

const isBalanced = (text: string): boolean => text.split('(').length === text.split(')').length

/** A rule such as `Bash(rm -rf:*)` ends where its bracket does. */
function joinBrackets(words: string[]): void {
  for (let at = 0; isBare(words[at]); at++) {
    const upTo = (index: number): string => words.slice(at, index + 1).join(' ')
    const last = words.findIndex((_, index) => index >= at && isBalanced(upTo(index)))
    if (last < 0) return
    words.splice(at, last + 1 - at, upTo(last))
  }
}

/** The restrictions that these words may name, though their values cannot be told from a prompt. */
function unreadLimits(words: string[], known: ClientOptions): Options {
  const names = words.flatMap((word, index) => {
    const [name = '', joined] = word.split(/=(.*)/s)
    const shorthand = Object.entries(known.shorthands?.[name] ?? {})
    const isStrict = ([option, values]: [string, string[] | null]): boolean =>
      !!values?.every((value) => known.flags[option]?.safe?.includes(value))
    return flagNamed(known, name, joined ?? words[index + 1])?.option ?? shorthand.find(isStrict)?.[0] ?? []
  })
  return Object.fromEntries(names.filter((name) => known.flags[name]?.restricts).map((name) => [name, null]))
}

/** JSON shows by itself where it ends, so the words that it was split into are moved back into it. */
function joinJson(given: string[], words: string[]): void {
  if (!INLINE_JSON.test(given[0] ?? '')) return
  const upTo = (index: number): string => [...given, ...words.slice(0, index + 1)].join(' ')
  const last = words.findIndex((word, index) => word.endsWith('}') && parseObject(upTo(index)))
  if (last >= 0) given[0] = [...given, ...words.splice(0, last + 1)].join(' ')
}

/** `key` is how its value begins, for a flag that takes many settings. */
function flagNamed(
  { flags }: ClientOptions,
  name: string,
  value = '',
): { option: string; flag: Flag; key: string } | undefined {
  const key = /^[\w.]+=/.exec(value)?.[0]
  for (const each of key ? [key, ''] : ['']) {
    const wanted = each ? `${name} ${each}` : name
    const [option, flag] = Object.entries(flags).find(([, { names }]) => names.includes(wanted)) ?? []
    if (option && flag) return { option, flag, key: each }
  }
  return undefined
}

function valueCount({ takes, many }: Flag, words: string[]): number {
  // A prompt may begin with a dash.
  if (takes === 'text') return 1
  const count = words.findIndex((word) => !isBare(word))
  return Math.min(count < 0 ? words.length : count, many === 'following' ? words.length : 1)
}

function valuesOf(flag: Flag, given: string[], key: string): string[] | null {
  const values = given
    .map((value) => (key ? value.slice(key.length).replace(/^(["'])(.*)\1$/, '$2') : value))
    .flatMap((value) => (flag.commas ? value.split(',').map((each) => each.trim()) : value))
  const isKept = (value: string): boolean =>
    flag.takes === 'path' ? value !== '' && !INLINE_JSON.test(value) : isValue(flag, value)
  return values.every(isKept) ? values : null
}
