// Splits a shell command into its simple commands. Nothing is expanded, and what is not understood stays a word.

import { lastName } from '../paths.ts'
import { matchAt } from '../secrets/values.ts'

export interface SimpleCommand {
  /** Unquoted, without its redirections. */
  words: string[]
  /** Its standard output goes to these files. */
  outputs: { path: string; appends: boolean }[]
  /** Its standard error goes to a file, or nowhere. */
  hidesErrors?: true
  /** A here-document. The shell takes one whose delimiter is quoted as it is, and expands any other. */
  input?: { text: string; isLiteral: boolean }
  /** The operator after it. A new line is `;`, and the last command has none. */
  next: '&&' | '||' | '|' | ';' | '&' | ''
  /** One of its words has a variable or a substitution, outside single quotes. */
  expands?: true
  /** The brackets that it is in, outermost first, each numbered by its place in the script. */
  subshells?: number[]
}

const WORD = /(?:[^ \t\r\n;&|<>()'"\\$`]+|\\[\s\S]|'[^']*'|\$(?![('{]))+/y
/** Such as `.\gradlew`, whose backslashes escape nothing. */
const WINDOWS_PATH = /(?:\.\.?|[A-Za-z]:)(?:\\[\w.-]+)+/y
const ESCAPED_STRING = /\$'(?:[^'\\]|\\[\s\S])*'?/y
const PARAMETER = /\$\{[^}"`$\n]*\}/y
const ARITHMETIC = /\(\([^()\n]*\)\)/y
/** Within it, `>` and `&&` compare and join conditions. */
const CONDITION = /\[\[ (?:[^[\]\n]|\[[^[\]\n]*\])* \]\]/y
const REDIRECTION = /(\d?|&)(<<<|<<-?|>>|>\||[<>]&|[<>](?!\())[ \t]*/y
const OPERATOR = /&&|\|\||\|&?|;;?|&|\n/y
const GAP = /(?:[ \t\r]+|\\\r?\n|#[^\n]*)*/y
const HERE_DOCUMENT = /<<(-?)[ \t]*(["']?)\\?([\w-]+)\2/y
const EXPANSION = /\$[\w{(]|`/
const MAX_SUBSHELLS = 16

/** Drops escaped characters and what is in single quotes, which mean nothing within double ones. */
const withoutLiterals = (typed: string): string => typed.replace(/\\[\s\S]/g, '').replace(/("[^"]*")|'[^']*'/g, '$1')

/** Where the match at `at` ends, or `at` if there is none. */
function skipped(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : at
}

interface Document {
  delimiter: string
  /** After `<<-`, tabs at the start of a line are dropped. */
  isIndented: boolean
}

/** Hears where a word or a command's input is typed. */
export type OnText = (command: SimpleCommand, start: number, end: number, word?: string) => void

export function parseScript(script: string, onText?: OnText): SimpleCommand[] {
  const commands: SimpleCommand[] = []
  let command: SimpleCommand = { words: [], outputs: [], next: '' }
  const awaited: (Document & { reader: SimpleCommand; isLiteral: boolean })[] = []
  const subshells: number[] = []
  const isEmpty = (): boolean => command.words.length + command.outputs.length === 0
  for (let at = skipped(GAP, script, 0); at < script.length; at = skipped(GAP, script, at)) {
    if (isEmpty() && (subshells.length > 0 || command.subshells)) command.subshells = subshells.slice(0, MAX_SUBSHELLS)
    const character = script.charAt(at)
    const redirection = '<>&0123456789'.includes(character) && matchAt(REDIRECTION, script, at)
    const operator = !redirection && '&|;\n'.includes(character) && matchAt(OPERATOR, script, at)?.[0]
    const whole = character === '(' ? ARITHMETIC : character === '[' ? CONDITION : undefined
    const wholeEnd = whole ? skipped(whole, script, at) : at
    if (redirection) {
      const [typed, stream = '', kind = ''] = redirection
      const start = at + typed.length
      const [target, end] = wordAt(script, start)
      at = end
      if (kind === '<<' || kind === '<<-') {
        const isLiteral = target !== script.slice(start, end)
        awaited.push({ reader: command, delimiter: target, isIndented: kind === '<<-', isLiteral })
      } else if (/^>[>|]?$/.test(kind) && /^[1&]?$/.test(stream) && /^[^>]/.test(target)) {
        command.outputs.push({ path: target, appends: kind === '>>' })
      } else if (stream === '2' && target !== '1') command.hidesErrors = true
      else if (kind === '<<<') onText?.(command, start, end)
    } else if (operator) {
      at += operator.length
      for (const document of operator === '\n' ? awaited.splice(0) : []) {
        const [bodyEnd, end] = documentEnd(script, at, document)
        const text = script.slice(at, bodyEnd)
        const { reader, isIndented, isLiteral } = document
        reader.input = { text: isIndented ? text.replace(/^\t+/gm, '') : text, isLiteral }
        onText?.(reader, at, bodyEnd)
        at = end
      }
      // After a closing bracket on a line of its own, an operator belongs to the command before.
      const ended = isEmpty() ? commands.at(-1) : command
      const next = operator === '\n' || operator === ';;' ? ';' : operator === '|&' ? '|' : operator
      if (ended && (ended === command || next !== ';')) ended.next = next as SimpleCommand['next']
      if (ended !== command) continue
      commands.push(command)
      command = { words: [], outputs: [], next: '' }
    } else if (wholeEnd > at) {
      command.words.push(script.slice(at, wholeEnd))
      at = wholeEnd
    } else if (character === '(') {
      subshells.push(at++)
    } else if (character === ')') {
      subshells.pop()
      at++
    } else {
      const [word, end] = wordAt(script, at)
      if (end > at) command.words.push(word)
      onText?.(command, at, end, word)
      if (EXPANSION.test(word) && EXPANSION.test(withoutLiterals(script.slice(at, end)))) command.expands = true
      at = Math.max(end, at + 1)
    }
  }
  if (!isEmpty()) commands.push(command)
  const last = commands.at(-1)
  if (last?.next === ';') last.next = ''
  return commands
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' }
const QUOTED = /[^"\\$`]+/y

/** The word that begins at `start`, and where it ends. A substitution stays as it was typed. */
function wordAt(script: string, start: number): [word: string, end: number] {
  let at = skipped(WINDOWS_PATH, script, start)
  let word = script.slice(start, at)
  let isQuoted = false
  while (at < script.length) {
    const [character, following] = [script.charAt(at), script.charAt(at + 1)]
    let end = skipped(isQuoted ? QUOTED : WORD, script, at)
    if (end > at) {
      const plain = script.slice(at, end)
      word += isQuoted || !/['\\]/.test(plain) ? plain : plain.replace(/\\\r?\n|\\([\s\S])|'([^']*)'/g, '$1$2')
    } else if (character === '"') {
      isQuoted = !isQuoted
      end++
    } else if (character === '`' || (following === '(' && (character === '$' || /[<>]/.test(character)))) {
      end = character === '`' ? script.indexOf('`', at + 1) + 1 || script.length : substitutionEnd(script, at + 2)
      word += script.slice(at, end)
    } else if (character === '$' && following === "'" && !isQuoted) {
      end = skipped(ESCAPED_STRING, script, at)
      word += script.slice(at + 2, end - 1).replace(/\\([\s\S])/g, (typed, letter) => ESCAPES[letter] ?? typed)
    } else if (character === '$') {
      end = Math.max(skipped(PARAMETER, script, at), at + 1)
      word += script.slice(at, end)
    } else if (!isQuoted) break
    else {
      // Between double quotes, a backslash escapes only these.
      const escapes = /["\\$`\n]/.test(following)
      word += escapes ? following.replace('\n', '') : character
      end += escapes ? 2 : 1
    }
    at = end
  }
  return [word, at]
}

/** Brackets count only outside quotes and here-documents: a commit's message may have any. */
function substitutionEnd(script: string, start: number): number {
  const open = ['(']
  let awaited: Document | undefined
  for (let at = start; at < script.length; at++) {
    const character = script[at]
    if (character === '\\') at++
    else if (open.at(-1) === '"') {
      if (character === '"') open.pop()
      else if (character === '(' && script[at - 1] === '$') open.push(character)
    } else if (character === "'") at = (script.indexOf("'", at + 1) + 1 || script.length) - 1
    else if (character === '(' || character === '"') open.push(character)
    else if (character === ')' && open.pop() && open.length === 0) return at + 1
    else if (character === '#' && /\s/.test(script.charAt(at - 1))) at = skipped(GAP, script, at) - 1
    else if (character === '<' && script[at - 1] !== '<') {
      const [, dash, , delimiter] = matchAt(HERE_DOCUMENT, script, at) ?? []
      if (delimiter) awaited = { delimiter, isIndented: dash === '-' }
    } else if (character === '\n' && awaited) {
      at = documentEnd(script, at + 1, awaited, true)[1] - 1
      awaited = undefined
    }
  }
  return script.length
}

/** Where a here-document's text ends, and where the script goes on. In a substitution, `EOF)` ends both. */
function documentEnd(
  script: string,
  start: number,
  { delimiter, isIndented }: Document,
  isSubstituted = false,
): [bodyEnd: number, end: number] {
  for (let at = start; at < script.length; ) {
    const end = script.indexOf('\n', at) + 1 || script.length
    const line = isIndented ? script.slice(at, end).trimStart() : script.slice(at, end)
    if (line.startsWith(delimiter)) {
      const rest = line.slice(delimiter.length)
      if (rest.trim() === '') return [at, end]
      if (isSubstituted && rest[0] === ')') return [at, end - rest.length]
    }
    at = end
  }
  return [script.length, script.length]
}

const KEYWORDS = new Set(['{', '!', 'if', 'then', 'elif', 'else', 'while', 'until', 'do'])
/** Programs that run the rest of their words, each with those of its flags that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    ...{ time: '-f -o', env: '-u', sudo: '-u -g', command: '', exec: '', nice: '-n', nohup: '', stdbuf: '' },
    ...{ timeout: '-k -s --signal --kill-after', gtimeout: '-k -s --signal --kill-after', caffeinate: '-t' },
  }).map(([program, flags]) => [program, flags.split(' ')]),
)

/** Its words from the program on: without variables, keywords and wrappers such as `time`. */
export function programWords({ words }: Pick<SimpleCommand, 'words'>): string[] {
  let start = 0
  for (let word = words[0]; word !== undefined; word = words[start]) {
    const valued = WRAPPERS.get(word.startsWith('/usr/bin/') ? lastName(word) : word)
    if (!valued && !KEYWORDS.has(word) && !/^\w+=/.test(word)) break
    // It only asks whether there is such a program.
    if (word === 'command' && /^-v$/i.test(words[start + 1] ?? '')) break
    start++
    while (valued && words[start]?.startsWith('-')) start += valued.includes(words[start] ?? '') ? 2 : 1
    if (valued && word.endsWith('timeout')) start++
  }
  return words.slice(start)
}
