// The text that echo, printf, a here-document or a substitution of sed or perl produces, where their words spell it out.
import type { Step } from './steps.ts'

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"' }
const unescaped = (text: string): string => text.replace(/\\(.)/g, (typed, letter) => ESCAPES[letter] ?? typed)
const MAX_PRINTED_CHARS = 1_000_000

/** What the step prints. `piped` is what the step before it printed into a pipe. */
export function printedBy({ program, args, command }: Step, piped: string | undefined): string | undefined {
  const { input, expands } = command
  if (program === 'tee' || (program === 'cat' && args.every((word) => word === '-'))) {
    // A line with a variable stays as it was typed, and so matches no line of the file.
    return input ? (input.isLiteral ? input.text : input.text.replace(/\\\n|\\([$`\\])/g, '$1')) : piped
  }
  if (expands) return undefined
  return program === 'echo' ? echoed(args) : program === 'printf' ? formatted(args) : undefined
}

function echoed(args: string[]): string {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word))
  const flags = args.slice(0, start < 0 ? undefined : start).join('')
  const text = start < 0 ? '' : args.slice(start).join(' ')
  return (flags.includes('e') ? unescaped(text) : text) + (flags.includes('n') ? '' : '\n')
}

function formatted(args: string[]): string | undefined {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args
  if (/%(?![sd])/.test(format.replaceAll('%%', '')) || format.length * values.length > MAX_PRINTED_CHARS)
    return undefined
  let [text, used] = ['', 0]
  // The format is used again until the values run out.
  do text += unescaped(format).replace(/%./g, (code) => (code === '%%' ? '%' : (values[used++] ?? '')))
  while (used > 0 && used < values.length)
  return text
}

export interface InPlace {
  files: string[]
  /** A hunk for each piece that it replaces or adds. Undefined where its script does anything else. */
  diff: string | undefined
}

/** Undefined for a command that edits no file in place. */
export function inPlaceEditBy({ program, args, command }: Step): InPlace | undefined {
  const isPerl = program === 'perl'
  if (!isPerl && program !== 'sed' && program !== 'gsed') return undefined
  const [scripts, operands]: [string[], string[]] = [[], []]
  let [isInPlace, isExtended] = [false, isPerl]
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? ''
    const [, letters = '', inPlace] = /^-(?!-)([^i]*)(i?)/.exec(word) ?? []
    if (!word.startsWith('-')) operands.push(word)
    else if (word === '--expression' || (letters.endsWith('e') && !inPlace)) scripts.push(args[++at] ?? '')
    else if (word.startsWith('--expression=')) scripts.push(word.slice('--expression='.length))
    else if (word === '-f') scripts.push(`unknown ${args[++at]}`)
    isInPlace ||= (Boolean(inPlace) && !/^[MmI]/.test(letters)) || word.startsWith('--in-place')
    isExtended ||= /[Er]/.test(letters) || word === '--regexp-extended'
    // BSD's sed takes the backup's suffix as a word of its own.
    if (!isPerl && word.endsWith('i') && inPlace && /^(?:\.\w+)?$/.test(args[at + 1] ?? '-')) at++
  }
  if (!isInPlace) return undefined
  if (scripts.length === 0) scripts.push(operands.shift() ?? '')
  const hunks = scripts.map((script) => hunksOf(script, isExtended))
  return { files: operands, diff: command.expands || hunks.includes(undefined) ? undefined : hunks.join('\n') }
}

const ADDRESS = String.raw`(?:\d+|\$|/(?:\\.|[^\\/\n])*/)`
const COMMAND = new RegExp(String.raw`\s*(?:${ADDRESS}(?:,${ADDRESS})?)?\s*([saic])`, 'y')
const SUBSTITUTION =
  /([^\w\s\\])((?:\\[\s\S]|(?!\1)[^\\])*)\1((?:\\[\s\S]|(?!\1)[^\\])*)\1[gimsI\d]*\s*(?:;\s*|$|(?<=\n))/y
const MAX_SCRIPT_CHARS = 20_000

function hunksOf(script: string, isExtended: boolean): string | undefined {
  if (script.length > MAX_SCRIPT_CHARS) return undefined
  const hunks: string[] = []
  for (let at = 0; at < script.length; at = SUBSTITUTION.lastIndex) {
    COMMAND.lastIndex = at
    const verb = COMMAND.exec(script)?.[1]
    if (!verb) return undefined
    if (verb !== 's') {
      const text = script.slice(COMMAND.lastIndex)
      if (!/^[\\ ]/.test(text)) return undefined
      return [...hunks, `@@\n${signed('+', literal(text.replace(/^ *(?:\\\n?)?/, '')))}`].join('\n')
    }
    SUBSTITUTION.lastIndex = COMMAND.lastIndex
    const [, , pattern, replacement = ''] = SUBSTITUTION.exec(script) ?? []
    // With a reference to what matched, the new text is not known.
    const reference = isExtended ? /\\\d|\$[\d&{]|(?<![\\&])&(?!&)/ : /\\\d|(?<!\\)&/
    if (pattern === undefined || reference.test(replacement)) return undefined
    const before = literal(pattern.replace(/^\^|^\\Q|\\E$|(?<!\\)\$$|\\b/g, ''))
    hunks.push(`@@\n${signed('-', before)}\n${signed('+', literal(replacement))}`)
  }
  return hunks.length > 0 ? hunks.join('\n') : undefined
}

const literal = (text: string): string =>
  text.replace(/\\([\s\S])/g, (typed, letter) => ESCAPES[letter] ?? (/\w/.test(letter) ? typed : letter))

export const signed = (sign: string, text: string): string =>
  sign + text.replace(/\n$/, '').replaceAll('\n', `\n${sign}`)
