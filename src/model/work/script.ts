// Splits a shell command into its simple commands. Nothing is expanded, and what is not understood stays a word.

export interface SimpleCommand {
  /** Unquoted, without its redirections. */
  words: string[]
  /** Its standard output goes to these files. */
  outputs: { path: string; appends: boolean }[]
  /** A here-document. The shell takes one whose delimiter is quoted as it is, and expands any other. */
  input?: { text: string; isLiteral: boolean }
  /** One of its words has a variable or a substitution, outside single quotes. */
  expands?: true
  /** The brackets that it is in, outermost first, each numbered by its place in the script. */
  subshells?: number[]
  /** The operator after it. A new line is `;`, and the last command has none. */
  next: '&&' | '||' | '|' | ';' | '&' | ''
}

const WORD = /(?:[^\s;&|<>()'"\\$`]+|\\[\s\S]|'[^']*'|\$(?!\())+/y
const REDIRECTION = /(\d?|&)(<<<|<<-?|>>|>\||[<>]&?)[ \t]*/y
const OPERATOR = /&&|\|\||\|&?|;;?|&|\n/y
const GAP = /(?:[ \t\r()]|\\\r?\n|#[^\n]*)*/y
const HERE_DOCUMENT = /<<-?[ \t]*(["']?)(\w+)\1[^\n]*\n/y
const EXPANSION = /\$[\w{(]|`/
const MAX_SUBSHELLS = 16

/** Drops escaped characters and what is in single quotes, which mean nothing within double ones. */
const withoutLiterals = (typed: string): string => typed.replace(/\\[\s\S]/g, '').replace(/("[^"]*")|'[^']*'/g, '$1')

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

export function parseScript(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = []
  let command: SimpleCommand = { words: [], outputs: [], next: '' }
  const awaited: { command: SimpleCommand; delimiter: string; isLiteral: boolean }[] = []
  const subshells: number[] = []
  const isEmpty = (): boolean => command.words.length + command.outputs.length === 0
  for (let at = 0; at < script.length; ) {
    const gap = matchAt(GAP, script, at)?.[0] ?? ''
    for (let index = 0; index < gap.length && gap[index] !== '#'; index++) {
      if (gap[index] === '(' && subshells.length < MAX_SUBSHELLS) subshells.push(at + index)
      else if (gap[index] === ')') subshells.pop()
    }
    at += gap.length
    if (subshells.length > 0 && isEmpty()) command.subshells = [...subshells]
    const redirection = matchAt(REDIRECTION, script, at)
    const operator = !redirection && matchAt(OPERATOR, script, at)?.[0]
    if (redirection) {
      const [whole, stream, kind = ''] = redirection
      const start = at + whole.length
      const [target, end] = wordAt(script, start)
      at = end
      if (kind === '<<' || kind === '<<-') {
        awaited.push({ command, delimiter: target, isLiteral: target !== script.slice(start, end) })
      } else if (/^>[>|]?$/.test(kind) && stream !== '2') command.outputs.push({ path: target, appends: kind === '>>' })
    } else if (operator) {
      at += operator.length
      for (const { command: reader, delimiter, isLiteral } of operator === '\n' ? awaited.splice(0) : []) {
        const [bodyEnd, end] = documentEnd(script, at, delimiter)
        reader.input = { text: script.slice(at, bodyEnd), isLiteral }
        at = end
      }
      // After `cd x`, a closing bracket or a line's end, an operator belongs to the command before.
      const ended = isEmpty() ? commands.at(-1) : command
      const next = operator === '\n' || operator === ';;' ? ';' : operator === '|&' ? '|' : operator
      if (ended && (ended === command || next !== ';')) ended.next = next as SimpleCommand['next']
      if (ended !== command) continue
      commands.push(command)
      command = { words: [], outputs: [], next: '' }
    } else if (at < script.length) {
      const [word, end] = wordAt(script, at)
      if (end > at) command.words.push(word)
      if (EXPANSION.test(word) && EXPANSION.test(withoutLiterals(script.slice(at, end)))) command.expands = true
      at = Math.max(end, at + 1)
    }
  }
  if (!isEmpty()) commands.push(command)
  const last = commands.at(-1)
  if (last?.next === ';') last.next = ''
  return commands
}

/** The word that begins at `start`, and where it ends. A substitution stays as it was typed. */
function wordAt(script: string, start: number): [word: string, end: number] {
  let [word, at, isQuoted] = ['', start, false]
  while (at < script.length) {
    const plain = !isQuoted && matchAt(WORD, script, at)?.[0]
    const character = script[at]
    let end = at + 1
    if (plain) {
      end = at + plain.length
      word += plain.replace(/\\\n|\\([\s\S])|'([^']*)'/g, '$1$2')
    } else if (character === '"') isQuoted = !isQuoted
    else if (character === '`' || script.startsWith('$(', at)) {
      end = character === '`' ? script.indexOf('`', end) + 1 || script.length : substitutionEnd(script, at + 2)
      word += script.slice(at, end)
    } else if (!isQuoted) break
    else if (character === '\\' && /["\\$`]/.test(script.charAt(end))) word += script[end++]
    else word += character
    at = end
  }
  return [word, at]
}

/** A here-document in it may have any brackets and quotes, as a commit's message does. */
function substitutionEnd(script: string, start: number): number {
  let depth = 1
  for (let at = start; at < script.length; at++) {
    const document = script[at] === '<' && matchAt(HERE_DOCUMENT, script, at)
    if (document) at = documentEnd(script, at + document[0].length, document[2] ?? '')[1] - 1
    else if (script[at] === '(') depth++
    else if (script[at] === ')' && --depth === 0) return at + 1
  }
  return script.length
}

/** Where a here-document's text ends, and where the script goes on. */
function documentEnd(script: string, start: number, delimiter: string): [bodyEnd: number, end: number] {
  for (let at = start; at < script.length; ) {
    const end = script.indexOf('\n', at) + 1 || script.length
    if (script.slice(at, end).trim() === delimiter) return [at, end]
    at = end
  }
  return [script.length, script.length]
}

const PREFIX = /^(?:\w+=.*|[{!]|if|then|else|do|time|env|sudo|command|exec|nice)$/s

/** Its words from the program on: without variables, keywords and wrappers such as `time`. */
export function programWords({ words }: SimpleCommand): string[] {
  let start = 0
  while (start < words.length) {
    if (PREFIX.test(words[start] ?? '')) start++
    else if (words[start] === 'timeout') start += 2
    else break
  }
  return words.slice(start)
}
