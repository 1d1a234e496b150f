// ps joins a process's arguments with spaces. What is on disk tells which words were one path. The others stay apart.
import { isAbsolute, resolve } from 'node:path'
import { statOf } from '../../files.ts'

/** The folders that a relative path may start from. `isLikely` is false where it would have a word like a flag in it. */
export type Folders = (isLikely: boolean) => string[]

const MAX_WORDS_IN_PATH = 12
/** What stands before a value in the same word: `--cd=`, `-C`. */
const JOINED_FLAG = /^(?:--[\w-]+=|-[A-Za-z]=?(?=.))/

/** `line` has a space before each argument. */
export function splitArguments(line: string, folders: Folders): string[] {
  // A changed title leaves a space for each argument that it overwrote.
  if (line.trim() === '') return []
  const words = line.slice(1).split(' ')
  const args: string[] = []
  // A script comes first, and a value after its flag or after another value. A prompt's words need no look at the disk.
  let mayBePath = true
  while (words.length > 0) {
    const [word = ''] = words
    const start = word.replace(JOINED_FLAG, '')
    const isFlag = start.startsWith('-')
    const isTried: boolean = start !== '' && !isFlag && (mayBePath || start !== word || isAbsolute(start))
    const count: number = isTried ? wordsInPath([start, ...words.slice(1, MAX_WORDS_IN_PATH)], folders) : 0
    args.push(words.splice(0, count || 1).join(' '))
    mayBePath = isFlag || count > 0
  }
  return args
}

/** How many of the words make the longest path that exists. 0 for none. */
function wordsInPath(words: string[], folders: Folders): number {
  if (words.length === 1) return 0
  const bases = isAbsolute(words[0] ?? '') ? ['/'] : folders(!words[1]?.startsWith('-'))
  const exists = (path: string): boolean => bases.some((base) => statOf(resolve(base, path)))
  // `resolve` would drop a made-up name before `/..`, and so join any words.
  const joined = words.map((_, index) => words.slice(0, index + 1).join(' '))
  return joined.findLastIndex((path) => !/ .*\/\.\.(?:\/|$)/.test(path) && exists(path)) + 1
}
