// Finds names that speak of a secret, and the values after them, in any language or format.
import { findAuthorization, findCookies } from './headers.ts'
import type { Kind } from './settings.ts'
import { isSecret, kindOf, type Separator } from './settings.ts'
import { matchAt, type Span, type Value, valueAt, wordSearch } from './values.ts'

const nextKeyword = wordSearch(
  'pass pwd _pw pw: ndpw otpw psk secret token key auth cred cookie bearer salt _pat identified login mnemonic'.split(
    ' ',
  ),
  'i',
)
const NAME_END = /[\w-]{0,48}/y
const NAME_START = /(?<=([\w.-]{0,64}))/y

/** The first that fits counts. None has a capturing group. */
const SEPARATORS: Record<Separator, RegExp> = {
  pair: /\\?["']?,?\s{1,40}\\?["']?[Vv]alue\\?["']?(?:: ?|=)/,
  operand: /:-|(?:["'][\])])? ?(?:\|\||\?\?|[!=]==?| or) ?(?=["'])|(?<=\(\\?["']#?[\w.-]{1,64})\\?["'], ?(?=\\?["'])/,
  filledIn: /[\]"']{1,3}\)\.(?:fill|type|send_?[Kk]eys)\((?=["'])/,
  afterUser:
    /(?<=AUTH|_auth|-auth|[Cc]reds|CREDS|[Cc]redentials)(?:=["']?[\w.@-]{1,40}[:/](?!\/)|(?::| are) [\w.@-]{1,40}(?::| \/ ))|=?\((?:["'][^"'\n]{1,80}["']|\w{1,20}), ?(?=["'])/,
  argument: /\((?=["'])/,
  typed: /(?:: ?&?(?:'static )?| )(?:[Ss]tr(?:ing)?|SecretStr|Final)\?? = |\[\] = /,
  equals: /=(?![=> \t])/,
  nextLine: /(?:: ?(?:\r?\n){1,2}(?:```\w{0,12}\r?\n)?| ?\r?\n)[ \t]{0,40}/,
  assignment:
    /(?:\\{0,3}["'`]\]?|\*\*| \[(?:None|\*[*\w]{1,30})\]| FOR \S{1,80})?[ \t]{0,40}(?::=|=>|\?=|=(?![=~])|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}(?:[|>]-?\r?\n {1,40}|(?<==)\r?\n[ \t]{1,40}(?=["']))?/,
  element: /"?>(?=[^<\s][^<\n]{0,256}<\/)/,
  sentence:
    /(?: (?:for|of|on) (?:the |my |our )?(?:[\w.@-]{1,40} ){0,2}?[\w.@-]{1,40})?(?: (?:is|was|to)(?: now)?:?|:) |[*`]{0,2} {1,40}\| /,
  space: /(?: (?:with|WITH) \w{1,40})?(?: by| BY)?[ \t]{1,40}/,
}
const SEPARATOR_NAMES = Object.keys(SEPARATORS) as Separator[]
const SEPARATOR = new RegExp(SEPARATOR_NAMES.map((name) => `(${SEPARATORS[name].source})`).join('|'), 'y')

const CONTEXT_CHARS = 80
const LONG_VALUE_CHARS = 320

export function findNamed(text: string, spans: Span[]): void {
  // Names within a long value are skipped, or a long run of names would be read to its end for each of them.
  let readUntil = 0
  for (let keyword = nextKeyword(text, 0); keyword; ) {
    const nameEnd = keyword.index + (matchAt(NAME_END, text, keyword.index)?.[0].length ?? 0)
    const separator = matchAt(SEPARATOR, text, nameEnd)
    if (separator && nameEnd >= readUntil) {
      const nameStart = keyword.index - (matchAt(NAME_START, text, keyword.index)?.[1]?.length ?? 0)
      const isAfterEscape = /^\\[nrt]/.test(text.slice(nameStart - 1, nameStart + 1))
      const end = readSetting(text, nameStart + Number(isAfterEscape), separator, spans)
      if (end - nameEnd > LONG_VALUE_CHARS) readUntil = end
    }
    keyword = nextKeyword(text, nameEnd)
  }
}

/** Gives the place where it stopped reading. */
function readSetting(text: string, nameStart: number, found: RegExpExecArray, spans: Span[]): number {
  const [name, between] = [text.slice(nameStart, found.index), found[0]]
  const separator = SEPARATOR_NAMES[found.indexOf(between, 1) - 1] ?? 'space'
  const valueStart = found.index + between.length
  if (/authorization$/i.test(name) && /[:=,]/.test(between)) return findAuthorization(text, valueStart, spans)
  if (/cookies?$/i.test(name)) return findCookies(text, valueStart, spans)

  const earlier = text.slice(Math.max(0, nameStart - CONTEXT_CHARS), nameStart)
  const kind = kindAt(name, separator, between, earlier)
  if (!kind) return valueStart
  const before = earlier.split(/\n|\\n/).at(-1) ?? ''
  const value = bounded(text, valueAt(text, valueStart), name, before)
  const after = /^.*/.exec(text.slice(value.end, value.end + CONTEXT_CHARS))?.[0] ?? ''
  if (isSecret(kind, { before, name, separator, between, value, after })) spans.push([value.start, value.end])
  return value.end
}

/** What a name means, given what is around it. */
function kindAt(name: string, separator: Separator, between: string, earlier: string): Kind | undefined {
  if (separator === 'afterUser')
    return /(?:login|auth|authenticate|creds|credentials?)$/i.test(name) ? 'password' : undefined
  if (separator === 'argument' && !/(?:^|\.)(?:set|with)[A-Z_]|\.password$/.test(name)) return undefined
  if (separator === 'space' && /authorization\W{1,6}$/i.test(earlier)) return undefined // It is a scheme.
  if (/^identified$/i.test(name)) return /by/i.test(between) ? 'password' : undefined
  // Alone, these are more often a verb, a test's result or the current folder.
  if (/^(?:pass|pwd)$/i.test(name) && !(name === 'PASS' ? /=/ : /[:=]/).test(between)) return undefined
  if (/^(?:[Pp]ass|PWD)$/.test(name) && !/user|login|uid|auth|mail|admin/i.test(earlier)) return undefined
  // A label can be several words: `Secret access key`.
  return kindOf(/^key$/i.test(name) ? `${/[A-Za-z]{1,16} $/.exec(earlier)?.[0] ?? ''}${name}` : name)
}

const REST_OF_LINE = /[^\r\n#]{0,256}[^\s#]/y
/** Google shows a password for an app in four groups. */
const APP_PASSWORD = /(?:[a-z]{4} ){3}[a-z]{4}(?=\r?\n|$)/y
const SUBSTITUTION = /\bsed\b.*?\bs([/|#])/

/** A bare value ends at a space, except in a passphrase, an app's password, a URL's query or sed's substitution. */
function bounded(text: string, value: Value, name: string, before: string): Value {
  if (value.isQuoted) return value
  const until = (end: number): Value => ({ ...value, text: text.slice(value.start, end), end })
  if (before === '' && /^[a-z_]*passphrase$/.test(name) && text[value.start - 1] === '=') {
    return until(value.start + (matchAt(REST_OF_LINE, text, value.start)?.[0].length ?? 0))
  }
  const groups = /(?:mail|smtp|app)\w*pass/i.test(name) && matchAt(APP_PASSWORD, text, value.start)?.[0]
  if (groups) return until(value.start + groups.length)
  const delimiter = /\?(?:\S*&)?$/.test(before) ? '&' : SUBSTITUTION.exec(before)?.[1]
  return delimiter && value.text.includes(delimiter) ? until(value.start + value.text.indexOf(delimiter)) : value
}
