// Decides whether a value is a secret, by its name, its syntax and its shape. The less the first two say, the more the
// shape must.
import { isCode, isLiteral, isProse, isRandom, isStandIn, isVariable, MASK, type Value } from './values.ts'

/**
 * - `password`: chosen by a person, so it can be any word
 * - `secret`: a password, or the name under which one is stored
 * - `token`: a credential that a program made
 * - `key`: may be a credential, if it looks like nothing else
 * - `mnemonic`: a wallet's twelve words or more
 */
export type Kind = 'password' | 'secret' | 'token' | 'key' | 'mnemonic'

/** Words that leave a name's meaning as it is: `DB_PASSWORD_PROD`. */
const SUFFIX =
  /(?: (?:\d+|v|prod|production|staging|dev|test|live|local|old|new|value|data|b|base|hex|plain|raw|string|confirm|confirmation))+$/
const PASSWORD =
  /(?:pass ?(?:word|wd|phrase|code)|(?: |^(?:db|ssh|require|store|key|smtp|root|admin|user)?)pass|\bpwd?|psk|masterauth|bindpw|rootpw|rediscli auth)$/
const NO_PASSWORD =
  /\b(?:first|second|third|last|next|final|single|multi|one|two|render|shadow|compiler?|tests?|checks?|all|must|should|did|proxy|fastcgi|uwsgi|grpc|low|high|band|forward|backward|num|total|count|on|is) pass$|\b(?:is|has|show|hide|forgot|reset|change|hashed|use|ask|invalid|wrong|missing|err|error|label) pass\w*$/
const TOKEN =
  /(?:(?:api|access|secret|private|signing|sign|encryption|encrypt|master|auth|app|client|license|account|shared|subscription|service|role|admin|session|hmac|jwt|aes|webhook|deploy|write|consumer|application|functions) ?key|token|credentials?|\b(?:github|gh|gitlab|git|azure|devops|ado) pat|\bbearer)$/
const NO_TOKEN =
  /\b(?:page|next|continuation|sync|cancel|cancellation|[be]os|pad|unk|sep|cls|mask|stop|start|end|design|color|max|min|per|idempotency) token$/
const NO_KEY =
  /\b(?:public|pub|publishable|site|cache|primary|foreign|sort|partition|hash|range|row|idempotency|object|s 3|storage|file|host|gpg|ssh|routing|dedupe?|lock|unique|project|issue|translation|index|query|item|map|group|message|event) ?key$/
/** Words after a keyword that make the value a fact about the secret: `TOKEN_ID`. */
const ABOUT =
  / (?:ids?|name|file|path|dir|url|uri|endpoint|hash|digest|sha|md|fingerprint|type|ref|arn|prefix|address|version|header|field|env|var|length|count|limit|at|hint|regex|pattern|salt|alias)\b/

export function kindOf(name: string): Kind | undefined {
  const all = name
    .replace(/([a-z])([A-Z])|([A-Za-z])(\d)|([A-Z])([A-Z][a-z])/g, '$1$3$5 $2$4$6')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim()
  const words = all.replace(SUFFIX, '')
  if (PASSWORD.test(words)) return NO_PASSWORD.test(words) ? undefined : 'password'
  if (words.endsWith('mnemonic')) return 'mnemonic'
  if (words.endsWith('secret')) return 'secret'
  if (TOKEN.test(words)) return NO_TOKEN.test(words) ? undefined : 'token'
  if (/(?:\bkey|auth|\bsalt|\bcreds)$/.test(words)) return NO_KEY.test(all.replace(/ v? ?\d$/, '')) ? undefined : 'key'
  const rest = /\b(?:password|secret|token|api ?key)( .*)/.exec(words)?.[1]
  return rest && !ABOUT.test(rest) ? 'key' : undefined
}

/** How a value follows its name. */
export type Separator =
  | 'pair' // name: NAME, value: x
  | 'operand' // ${NAME:-x}, env.NAME || 'x', getenv('NAME', 'x'), name == 'x'
  | 'filledIn' // get('#name').type('x')
  | 'afterUser' // login('ann', 'x'), AUTH=ann:x
  | 'argument' // setName('x')
  | 'typed' // name: str = x
  | 'equals' // name=x
  | 'nextLine'
  | 'assignment' // name = x, "name": x, name => x
  | 'element' // <name>x</name>
  | 'sentence' // the name is x, | name | x |
  | 'space'

/** A name and its value, with some of the line on each side. */
interface Setting {
  before: string
  name: string
  separator: Separator
  /** The separator as typed. */
  between: string
  value: Value
  after: string
}

/** The first version of the rules stopped at a password's first punctuation, and stored the rest. */
const PARTLY_MASKED = /^\[masked\][!@#$%^&*?]+[A-Za-z\d]/
/** What lies between two strings, as in `"password: " + input + "\n"`. */
const BETWEEN_STRINGS = /^\s|^[,;)\]}+.](?:.*\s|.*[(+,]$|$)/
/** As in the shell's NAME=`cat file`. */
const COMMAND = /^[a-z][\w./-]* \S/

export function isSecret(kind: Kind, setting: Setting): boolean {
  const { before, separator, between, value, after } = setting
  const { text, isQuoted } = value
  if (text.length < 3) return false
  // A part of an address or of an ARN, as in `https://x-access-token:…@host`.
  if (between === ':' && !isQuoted && (/[:/]$/.test(before) || /@[\w-]+\.\w/.test(text))) return false
  const isInQuery = /[?&]$/.test(before) && !text.startsWith(`${MASK}%`)
  if (text.startsWith(MASK)) return kind !== 'key' && !isInQuery && PARTLY_MASKED.test(text)
  if (kind === 'mnemonic') return /^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(text)
  if (isStandIn(text)) return false
  if (isQuoted ? BETWEEN_STRINGS.test(text) || /^\\{0,3}["'`][\w$]/.test(after) : isExpression(setting)) return false
  if (separator === 'equals' && isQuoted && after.startsWith('`') && COMMAND.test(text)) return false
  if (separator === 'nextLine') return kind !== 'key' && isAloneOnItsLine(kind, setting)
  return kind === 'password' || kind === 'secret' ? isPassword(kind, setting) : isToken(kind, setting)
}

/** A colon says that the value follows. Without one, the name may be the end of any sentence. */
function isAloneOnItsLine(kind: Kind, { between, value: { text }, after }: Setting): boolean {
  if (!/^["'`]?[,;]?\s*$/.test(after)) return false
  if (isUnmistakable(text)) return true
  const isGenerated = /^[\w+/=!@#$%^&*-]+$/.test(text) && /\d/.test(text) && isRandom(text) && !PUBLIC.test(text)
  return between.startsWith(':') && isGenerated && text.length >= (kind === 'password' ? 8 : 20)
}

function isExpression(setting: Setting): boolean {
  const { before, separator, value, after } = setting
  if (after.startsWith('…') && value.text.length < 12) return true // Too little is left to tell.
  const holdsNoCode = isEnvironment(setting) || isFlag(setting) || (separator === 'equals' && /\w;$/.test(before))
  const isDottedWords = /^[a-z\d.]+$/i.test(value.text) && !isVariable(value.text.replace(/[.\d]/g, ''))
  return !(holdsNoCode && isDottedWords) && isCode(value.text)
}

const isUpperCase = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name)

function isFlag({ name, before }: Setting): boolean {
  return /^--?[a-z]/.test(name) && /(?:^|[\s"'`])$/.test(before)
}

/** `NAME=value`, as a shell, an env file or a Dockerfile has it. */
function isEnvironment({ before, name, separator }: Setting): boolean {
  if (!isUpperCase(name)) return false
  return separator === 'equals' || separator === 'pair' || /(?:\bENV|\bset -\w+|\bsetx?|\bsetenv) $/.test(before)
}

/** Long, random and in both cases: no word, hash, id or path. */
function isUnmistakable(text: string): boolean {
  const hasBothCases = /[a-z]/.test(text) && /[A-Z]/.test(text)
  return hasBothCases && /^[\w+/-]{24,}=*$/.test(text) && !/^[a-z]+_|\/[a-z]{3,}\//.test(text) && isRandom(text)
}

/** An account's address, a digest, a publishable key or a public one. */
const PUBLIC = /^0x[a-f\d]{40}$|^(?:sha\d+[:-]|pk_|ssh-)/i
const GPG_KEY_ID = /^(?:0x)?(?:[A-F\d]{16}|[A-F\d]{40})!?$/

function isToken(kind: Kind, setting: Setting): boolean {
  const { name, separator, value } = setting
  const { text, isQuoted } = value
  if (text.length < 8 || !/^[!-~]+$/.test(text) || PUBLIC.test(text)) return false
  if (/(?:signing|-)key$/i.test(name) && !/api/i.test(name) && GPG_KEY_ID.test(text)) return false
  const isVariableOfShell = isEnvironment(setting)
  const isInSentence = (separator === 'sentence' || separator === 'space') && !isFlag(setting) && !isVariableOfShell

  if (kind === 'key') {
    if (isInSentence && separator === 'space') return false
    const isSpecific = isUpperCase(name) ? name !== 'KEY' || isVariableOfShell : /auth$|[a-z][-_.]?key$/i.test(name)
    if (!isSpecific) return isUnmistakable(text)
    return text.length >= 16 && /[A-Za-z\d+/]{12}/.test(text) && !text.includes(':') && isRandom(text)
  }
  if (isInSentence) {
    return text.length >= (/^bearer$/i.test(name) ? 12 : 16) && /^[\w+/=.~|:-]+$/.test(text) && isRandom(text)
  }
  const isPath = /\/[a-z\d-]+\/[a-z\d-]+(?:\/|$)/.test(text) && !/^[\w+/=-]{40,}$/.test(text)
  if (isPath) return false
  if (isRandom(text)) return true
  if (/^[\d.,_-]+$|^(?:test|mock|sample|my|some)[-_]/i.test(text)) return false
  if (isVariableOfShell) return true
  // A lexer's or a model's token can be any text.
  if (/^token$/i.test(name)) return /^[A-Za-z\d]{16,}$/.test(text) && /\d\d/.test(text) && !isVariable(text)
  if (isVariable(text)) return false
  if (/^[A-Za-z\d.]{16,}$/.test(text) && (isQuoted || isFlag(setting) || separator === 'equals')) return true
  return /\d\d|\w[!@#$%^&*]/.test(text) && (isQuoted || text.length >= 12)
}

/** It has what words and names do not: digits beside letters, or a symbol inside. */
function isUnlikeWords(text: string): boolean {
  const isMixed = /[A-Za-z]\d|\d[A-Za-z]|^\d{6,}$|\w[!@#$%^&*+=?~;<>{}]+\w|[-_]\d\d/.test(text)
  return !isVariable(text) && (isMixed || isRandom(text))
}

/** As in `--secret prod-db-2`. */
const NAME_IN_A_VAULT = /^[a-z]+(?:[-_./=,][a-z]+\d?|-\d+)+$/

function isPassword(kind: Kind, setting: Setting): boolean {
  const { before, name, separator, between, value } = setting
  const { text, isQuoted } = value
  if (/^[\d./%]+$/.test(text) && !/^\d{4,}$/.test(text)) return false
  if (isEnvironment(setting)) return isLiteral(text) && !(/^\S+$|passw/i.test(text) && isProse(text))
  if (isProse(text)) return false

  const isFlagInUse = isFlag(setting) && !/\b(?:the|an?|use|with|via|or|and|pass) `?$/i.test(before)
  const isLoose =
    ['sentence', 'space', 'operand', 'filledIn', 'afterUser'].includes(separator) || between.startsWith('`')
  if (isLoose && !isFlagInUse) return isLoosePassword(kind, setting)
  if (/^-*secret$/i.test(name) && !isUpperCase(name) && NAME_IN_A_VAULT.test(text)) return false
  if (isQuoted || separator === 'element') {
    return isLiteral(text) && !(isVariable(text) && /^[a-z]+[A-Z_][A-Za-z_]+$/.test(text))
  }
  if (isUnlikeWords(text)) return text.length >= 5
  return !isVariable(text) && (isFlagInUse || isWordASetting(kind, setting))
}

/** As in "the password is SHA256-hashed". */
const TECHNICAL_TERM = /^(?:[a-z]+-?\d{1,3}-|(?:sha|md|aes|base|utf|argon|pbkdf|oauth|v)-?\d|\d{1,3}-[-a-z]+$)/i

/** After a separator that also stands before other things than values. */
function isLoosePassword(kind: Kind, { before, name, separator, between, value, after }: Setting): boolean {
  const { text } = value
  const isString = value.isQuoted && !after.startsWith('`')
  if (separator === 'operand' && isUpperCase(name)) return isLiteral(text)
  if (kind === 'secret' && separator !== 'operand') return text.length >= 16 && isRandom(text)
  if (separator === 'space') {
    // SQL, then Gradle, then the files of Redis and netrc.
    if (/^identified$/i.test(name)) return isString && /BY|[@%]|user|grant/i.test(before + between.replace('by', ''))
    if (isString && /\b(?:with|user|role|login|encrypted)\b.* $/i.test(before)) return true
    if (isString && /^[a-z]+Password$/.test(name) && before.trim() === '') return true
    if (/^(?:requirepass|masterauth|bindpw|rootpw)$/.test(name) || /\blogin \S+ $/.test(before))
      return !isVariable(text)
  }
  if (text.includes(' ') || TECHNICAL_TERM.test(text)) return false
  return (text.length >= 6 && isUnlikeWords(text)) || (isString && / is\b/.test(between) && !isVariable(text))
}

/** A bare word is a value in a file of settings or a connection string, but a name in code and a word in prose. */
function isWordASetting(kind: Kind, { before, name, separator, between, value, after }: Setting): boolean {
  if (/^(?:this|self)\./.test(name)) return false
  if (separator === 'equals') return !/^[,)]/.test(after) && !/[(,] ?$/.test(before)
  const isWholeLine = /^(?:\s*$|\s+#|\\n)/.test(after) && /^\s*(?:- )?$/.test(before)
  const isIndentedCode = between.includes('=') && before !== ''
  const isState = /^[A-Za-z]+[^e]ed$/.test(value.text) // "Password: unchanged"
  return (
    isWholeLine &&
    !isIndentedCode &&
    !isState &&
    value.text.length >= 5 &&
    (kind === 'password' || /.secret/i.test(name))
  )
}
