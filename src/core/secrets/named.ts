// Secrets that are known by the name before them, in any language or format.
import { findAuthorization, findCookies } from './headers.ts'
import { type Kind, kindOf } from './names.ts'
import {
  isCode,
  isLiteral,
  isProse,
  isRandom,
  isStandIn,
  isVariable,
  MASK,
  matchAt,
  type Span,
  type Value,
  valueAt,
} from './values.ts'
import { wordSearch } from './words.ts'

const nextKeyword = wordSearch(
  'pass pwd _pw psk secret token key auth cred cookie bearer salt _pat identified'.split(' '),
  'i',
)
const NAME_END = /[\w-]{0,48}/y
const NAME_START = /(?<=([\w.-]{0,64}))/y

/** How a value follows its name. The first that fits counts. */
const SEPARATORS = {
  /** `name: NAME` and then `value: x`, as Kubernetes and XML settings have it. */
  pair: /\\?["']?,?\s{1,40}\\?["']?[Vv]alue\\?["']?(?:: ?|=)/y,
  /** A default, or a comparison: `${NAME:-x}`, `env.NAME || 'x'`, `getenv('NAME', 'x')`, `name == 'x'`. */
  operand: /:-|(?:["'][\])])? ?(?:\|\||\?\?|[!=]==?| or) ?(?=["'])|(?<=\(\\?["'][\w.-]{1,64})\\?["'], ?(?=\\?["'])/y,
  /** `name: str = x` */
  typed: /(?:: ?&?(?:'static )?| )(?:[Ss]tr(?:ing)?|SecretStr|Final)\?? = |\[\] = /y,
  equals: /=(?![=> \t])/y,
  assignment:
    /(?:\\{0,3}["'`]\]?|\*\*)?[ \t]{0,40}(?::=|=>|\?=|=(?![=~])|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}(?:[|>]-?\r?\n {1,40})?/y,
  element: />(?=[^<\s][^<\n]{0,256}<\/)/y,
  sentence: /(?: (?:for|of|on) (?:the |my )?[\w.@-]{1,40})?(?: (?:is|was|to)(?: now)?:?|:) |[*`]{0,2} {1,40}\| /y,
  space: /(?: with \w{1,40})?(?: by)?[ \t]{1,40}/iy,
}
type Separator = keyof typeof SEPARATORS
const SEPARATOR_NAMES = Object.keys(SEPARATORS) as Separator[]
const SEPARATOR = new RegExp(
  Object.values(SEPARATORS)
    .map(({ source }) => `(${source.replace(' by', ' [Bb][Yy]').replace(' with', ' (?:with|WITH)')})`)
    .join('|'),
  'y',
)

/** A name and its value, with the text on each side as far as the ends of the line. */
interface Setting {
  before: string
  name: string
  separator: Separator
  /** The separator as typed. */
  between: string
  value: Value
  after: string
}

const CONTEXT_CHARS = 80

export function findNamed(text: string, spans: Span[]): void {
  // Values do not overlap, or a long run of names would be read to its end for each of them.
  let readUntil = 0
  for (let keyword = nextKeyword(text, 0); keyword; ) {
    const nameEnd = keyword.index + (matchAt(NAME_END, text, keyword.index)?.[0].length ?? 0)
    const separator = matchAt(SEPARATOR, text, nameEnd)
    if (separator && nameEnd >= readUntil) {
      const nameStart = keyword.index - (matchAt(NAME_START, text, keyword.index)?.[1]?.length ?? 0)
      const end = readSetting(text, nameStart, separator, spans)
      if (end - nameEnd > 4 * CONTEXT_CHARS) readUntil = end
    }
    keyword = nextKeyword(text, nameEnd)
  }
}

/** Gives the place where it stopped reading. */
function readSetting(text: string, nameStart: number, found: RegExpExecArray, spans: Span[]): number {
  const name = text.slice(nameStart, found.index).replace(text[nameStart - 1] === '\\' ? /^[nrt]/ : /^$/, '')
  const separator = SEPARATOR_NAMES[found.indexOf(found[0], 1) - 1] ?? 'space'
  const valueStart = found.index + found[0].length
  if (/authorization$/i.test(name) && separator !== 'sentence' && separator !== 'space')
    return findAuthorization(text, valueStart, spans)
  if (/cookies?$/i.test(name)) return findCookies(text, valueStart, spans)

  const earlier = text.slice(Math.max(0, nameStart - CONTEXT_CHARS), found.index - name.length)
  const before = earlier.slice(Math.max(earlier.lastIndexOf('\n') + 1, (earlier.lastIndexOf('\\n') + 1 || -1) + 1))
  // A label can be several words: `Secret access key`.
  const label = /^key$/i.test(name) ? `${/[A-Za-z]{1,16} $/.exec(before)?.[0] ?? ''}${name}` : name
  const kind =
    /^identified$/i.test(name) && /by/i.test(found[0]) && text[valueStart] !== '`' ? 'password' : kindOf(label)
  if (!kind) return valueStart
  // Alone, these are more often a test's result or the current folder.
  if (/^(?:pass|pwd)$/i.test(name) && (separator === 'space' || separator === 'sentence')) return valueStart
  if (name === 'PASS' && !found[0].includes('=')) return valueStart
  if (/^(?:[Pp]ass|PWD)$/.test(name) && !/user|login|uid|auth|mail|admin/i.test(earlier)) return valueStart

  const value = valueAt(text, valueStart)
  const after = /^.*/.exec(text.slice(value.end, value.end + CONTEXT_CHARS))?.[0] ?? ''
  if (isSecret(kind, { before, name, separator, between: found[0], value, after })) spans.push([value.start, value.end])
  return value.end
}

function isSecret(kind: Kind, setting: Setting): boolean {
  const { before, between, value, after } = setting
  const { text, isQuoted } = value
  if (text.length < 3) return false
  // A part of an address or of an ARN, as in `https://x-access-token:…@host`.
  if (between === ':' && !isQuoted && (/[:/]$/.test(before) || /@[\w-]+\.\w/.test(text))) return false
  // Earlier rules stopped at a password's first punctuation.
  if (text.startsWith(MASK))
    return kind !== 'key' && !/[?&]$/.test(before) && /^\[masked\][!@#$%^&*?]+[A-Za-z\d]/.test(text)
  // The quote closed a string, as in `"password: " + input + "\n"`.
  if (isQuoted && (/^\s|^[,;)\]}+.](?:.*[\s(+,]|$)$|^[,;)\]}+.].*\s/.test(text) || /^\\{0,3}["'`][\w$]/.test(after)))
    return false
  if (isStandIn(text)) return false
  const isDottedWords = isEnvironment(setting) && /^[a-z.]+$/i.test(text) && !isVariable(text.replaceAll('.', ''))
  if (!isQuoted && !isDottedWords && isCode(text)) return false
  if (!isQuoted && after.startsWith('…') && text.length < 12) return false
  return kind === 'password' || kind === 'secret' ? isPassword(kind, setting) : isToken(kind, setting)
}

const isUpperCase = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name)
const isFlag = ({ name, before }: Setting): boolean => /^--?[a-z]/.test(name) && /(?:^|[\s"'`])$/.test(before)

/** `NAME=value`, as a shell, an env file or a Dockerfile has it. */
function isEnvironment({ before, name, separator }: Setting): boolean {
  if (!isUpperCase(name)) return false
  return separator === 'equals' || separator === 'pair' || /(?:\bENV|\bset -\w+|\bsetx?|\bsetenv) $/.test(before)
}

function isToken(kind: Kind, setting: Setting): boolean {
  const { name, separator, value } = setting
  const { text } = value
  if (!/^[!-~]+$/.test(text) || /^0x[a-f\d]{40}$|^(?:sha\d+[:-]|pk_|ssh-)/i.test(text)) return false
  if (kind === 'key') {
    const isHash = /^[a-f\d-]+$/i.test(text)
    const isSpecific = isUpperCase(name)
      ? name !== 'KEY' || separator === 'equals'
      : /auth$|[a-z][-_.]?key$/i.test(name)
    if (separator === 'space' && !isFlag(setting) && !isEnvironment(setting)) return false
    if (isSpecific) return text.length >= 16 && /[A-Za-z\d+/]{12}/.test(text) && isRandom(text) && !text.includes(':')
    return text.length >= 24 && !isHash && /^[\w+/-]+=*$/.test(text) && isMixedCase(text) && !/^[a-z]+_/.test(text)
  }
  const isInSentence = separator === 'sentence' || (separator === 'space' && !isFlag(setting))
  if (isInSentence && !isEnvironment(setting)) {
    return text.length >= (/^bearer$/i.test(name) ? 12 : 16) && /^[\w+/=.~|:-]+$/.test(text) && isRandom(text)
  }
  if (text.length < 8 || (!value.isQuoted && isVariable(text) && !isRandom(text) && !isEnvironment(setting)))
    return false
  if (/\/[a-z\d-]+\/[a-z\d-]+(?:\/|$)/.test(text) && !/^[\w+/]{40,}=*$/.test(text)) return false
  if (isRandom(text)) return true
  if (/^[\d.,_-]+$|^(?:test|mock|sample|my|some)[-_]/i.test(text)) return false
  if (/^token$/i.test(name) && !isEnvironment(setting)) return /^[A-Za-z\d]{16,}$/.test(text) && /\d\d/.test(text)
  if (/^[A-Za-z\d]{16,}$/.test(text) && !isVariable(text) && (value.isQuoted || isFlag(setting))) return true
  return isEnvironment(setting) || (/\d\d|\w[!@#$%^&*]/.test(text) && (value.isQuoted || text.length >= 12))
}

function isMixedCase(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text) && isRandom(text) && !/\/[a-z]{3,}\//.test(text)
}

function isPassword(kind: Kind, setting: Setting): boolean {
  const { before, name, separator, value, after } = setting
  const { text, isQuoted } = value
  const isPhrase = isEnvironment(setting) && text.includes(' ') && !/passw|secret/i.test(text)
  if ((isProse(text) && !isPhrase) || (/^[\d./%]+$/.test(text) && !/^\d{4,}$/.test(text))) return false
  // What words and names do not have: a digit after a letter, or a symbol.
  const isStrong =
    !isVariable(text) &&
    (/[A-Za-z]\d|\d[A-Za-z]|^\d{6,}$|\w[!@#$%^&*+=?~;<>{}]+\w|[-_]\d\d/.test(text) || isRandom(text))
  const isSetting =
    isEnvironment(setting) || (isFlag(setting) && !/\b(?:the|an?|use|with|via|or|and|pass) `?$/i.test(before))

  if (separator === 'space' && !isSetting) {
    const isSql = /^identified$/i.test(name) || /\b(?:with|user|role|login|encrypted)\b.* $/i.test(before)
    if (isQuoted && isSql) return true
    if (/^(?:requirepass|masterauth)$/.test(name) || /\blogin \S+ $/.test(before)) return !isVariable(text)
  }
  if (!isSetting && (separator === 'sentence' || separator === 'space' || separator === 'operand')) {
    if (separator === 'operand' && isUpperCase(name)) return isLiteral(text)
    if (kind === 'secret' && separator !== 'operand') return text.length >= 16 && isRandom(text)
    if (
      text.includes(' ') ||
      /^(?:[a-z]+-?\d{1,3}-|(?:sha|md|aes|base|utf|argon|pbkdf|oauth|v)-?\d|\d{1,3}-[-a-z]+$)/i.test(text)
    )
      return false
    return (
      (isStrong && text.length >= 6) ||
      (isQuoted && separator === 'sentence' && /\bis\b/.test(setting.between) && !isVariable(text))
    )
  }

  // The name under which a secret is stored, as in `--secret prod-db-2`.
  if (
    kind === 'secret' &&
    !isUpperCase(name) &&
    /^[a-z]+(?:[-_./=,][a-z]+\d?|-\d+)+$/.test(text) &&
    !/.secret$/i.test(name.replace(/^-+/, ''))
  )
    return false
  if (isQuoted || separator === 'element')
    return isLiteral(text) && !(isVariable(text) && /^[a-z]+[A-Z_][A-Za-z_]+$/.test(text))
  if (isEnvironment(setting)) return isLiteral(text)
  if (isStrong) return text.length >= 5
  if (isVariable(text)) return false
  if (isSetting) return true
  // A bare word is a value in a file of settings or a connection string, but a name in code and a word in prose.
  if (separator === 'equals') return !/^[,)]/.test(after) && !/[(,] ?$/.test(before) && !/^(?:this|self)\./.test(name)
  const isWholeLine = /^(?:\s*$|\s+#|\\n)/.test(after) && /^\s*(?:- )?$/.test(before)
  const isCodeLine = setting.between.includes('=') && (before !== '' || /^(?:this|self)\./.test(name))
  return isWholeLine && !isCodeLine && text.length >= 5 && (kind === 'password' || /.secret/i.test(name))
}
