// Tells a secret from the other things that stand where one would: code, placeholders, paths and prose.

export const MASK = '[masked]'

export type Span = [start: number, end: number]

/** What a sticky pattern matches at this place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

export function anyOf(patterns: RegExp[], flags = ''): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags)
}

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{6}|q[^ul]|[jvxz][^aeiouytpcs]|[^aeiounrtb][jxz]|^[a-f]{1,3}$/i
const ABBREVIATION =
  /^(?:by|db|id|in|is|js|my|of|on|to|ts|ui|add|api|aws|cfg|ctx|css|html|https?|json|jwt|npm|sql|src|ss[hl]|str|tls|url|xml)$/i
/** Enough of a value to judge it by. */
const SAMPLE_CHARS = 200

/** The share of a value's letters and digits that form words: near 1 for a name, under a half for a generated key. */
function wordShare(value: string): number {
  let [inWords, all] = [0, 0]
  for (const run of value.slice(0, SAMPLE_CHARS).split(/[^A-Za-z\d]+/)) {
    const hasLowerCase = /[a-z]/.test(run)
    for (const piece of run.match(PIECE) ?? []) {
      const mayBeWord = piece.length > 2 && !(hasLowerCase && /^[A-Z]+$/.test(piece))
      if ((mayBeWord && !UNPRONOUNCEABLE.test(piece)) || ABBREVIATION.test(piece)) inWords += piece.length
    }
    all += run.length
  }
  return all === 0 ? 1 : inWords / all
}

/** Made by a generator, not of words. */
export function isRandom(value: string): boolean {
  if (!/[A-Za-z\d]{3}/.test(value)) return false
  if (/^\d+$/.test(value)) return value.length >= 16
  const share = wordShare(value)
  // Numbers between words are versions and dates. Digits among letters are a generator's.
  const mixes = (value.slice(0, SAMPLE_CHARS).match(/\d[A-Za-z]|[A-Za-z]\d/g) ?? []).length
  if (mixes >= 5) return share < 0.85
  // The words of a name are longer than the pieces that chance makes.
  const run = /[A-Za-z\d]{14,64}/.exec(value)?.[0]
  if (run && run.length < 3.2 * (run.match(PIECE) ?? []).length) return share < 0.8
  return share < 0.62 && (mixes > 0 || run !== undefined)
}

const EXPANSION = anyOf([
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[a-z]+(?:[A-Z][a-z]+)+|\d|env:\w+)(?:$|[-.:/[@]|\\?\$)/,
  /[$#]\{\w[\w.]*(?:\}|:[-?=]|[[(]|$)|\$\([a-z_A-Z]+(?:[ )]|$)|(?:\{\{|<%[=-]?|\{%|\$\(<)-?(?: |$|[\w.]+(?:\}\}|%>|[ (]|$))/,
  /^\\?\$(?:\(\(|\{[!#]?\w|\([\w./-]+$)/,
  /^%(?:\w+%|\(\w+\)s|[sdvq]\b)|^\{[\w.[\]'"()]*(?:![rs]?)?\}|\{[a-z_.]+\}$/,
])
const PLACEHOLDER = anyOf(
  [
    /^<[^>]*>$|^<[a-z\xc0-\uffff_ -]*$|^<[\w -]+>|^\[[a-z_ -]*(?:\]|$)|^__\w+__$|^@\w+@$/,
    /x{6}|(?<![a-z\d])x{3,}(?![a-z\d])|\*{3}|•{3}|\.{3}|…|^[^a-z\d\xc0-\u1fff\u3040-\ud7ff]*$|^(.)\1*$/,
    /(?:^|[-_ .:])(?:your|example|placeholder|redacted|dummy|fake|todo|insert)(?![a-z\d])|^your|[-_ ]here$/,
    /^(?:change|replace)[-_ ]?(?:me|this|it|with)(?![a-z\d])/,
  ],
  'i',
)
/** In code about tokens and patterns, a string is often a regular expression. */
const PATTERN = /\\[wdsW][*+{\]]|\(\?[:=!<]|^\(?\.[*+]|\[\^?(?:a-[zf]|A-Z|0-9)/
const LOCATION = /^(?:(?:~|\.{1,2})[/\\]|[A-Z]:\\|[a-z][a-z\d+]*:\/\/|arn:|(?:env|file|vault|ssm|secret):[\w/])/
const PATH = /^\/[\w.@-]+(?:\/[\w.@*-]*)*$|^[\w./@-]+\.(?:pem|key|json|txt|ya?ml|env|p12|pub|crt|[jt]sx?|py|go|md)\b/
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|empty|unset|required|optional|default|include|omit|hidden|masked|enabled|disabled|string|str|text|number|int|integer|bool|boolean|bytes|buffer|binary|char|any|unknown|object|varchar|value|bearer|basic|test|foo|bar)$/i
/** `DB_PASSWORD` and `my-api-key` name a secret, and are not one. */
const NAMES_A_SECRET =
  /^(?:[a-z]+[-_. /]){0,6}(?:my|new|old|the|test|user|api|db)?(?:pass(?:word|wd|wort|phrase)?|pwd?|secret|token|key|credentials?)$/i

/** To be filled in, by a program or a reader. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_CHARS)
  return sample.includes(MASK) || EXPANSION.test(sample) || PLACEHOLDER.test(sample)
}

/** Stands for a secret, or says where one is. */
export function isStandIn(value: string): boolean {
  const sample = value.slice(0, SAMPLE_CHARS)
  return (
    isPlaceholder(sample) ||
    PATTERN.test(sample) ||
    KEYWORD.test(sample) ||
    LOCATION.test(sample) ||
    NAMES_A_SECRET.test(sample) ||
    (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+!?$/.test(sample) && wordShare(sample) > 0.6) ||
    (PATH.test(sample) && !sample.split('/').some((folder) => folder.length >= 12 && isRandom(folder)))
  )
}

const CALL_OR_INDEX = /^[&*!(]{0,2}[@$]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_][\w$]*)*!?(?:(?:\?\.)?[([<{]|$)/
const OPERATOR_FIRST =
  /^(?:[&*!:@]{1,2}[A-Za-z_]+$|[([{]+(?:[A-Za-z_.]+(?:$|[:,()[\]}])|$|\)|\d+[,\]])|\/[\^[(\\]|--?[A-Za-z]+(?:-|=|$)|\.[A-Za-z]+(?:$|[.(]))/

/** An unquoted value that is an expression: a member, a call, an index or a type. A lone name is not told here. */
export function isCode(value: string): boolean {
  const sample = value.slice(0, SAMPLE_CHARS)
  if (OPERATOR_FIRST.test(sample) && !(/^[\w+/=-]{16,}$/.test(sample) && isRandom(sample))) return true
  const chain = CALL_OR_INDEX.exec(sample)?.[0]
  if (!chain) return false
  const names = chain.split(/[^\w$]+/).filter(Boolean)
  if (names.some((name) => name.length >= 8 && isRandom(name) && !/(?:Key|Token|Secret|Password)$/.test(name)))
    return false
  if (!/[([<{]$/.test(chain))
    return names.length > 1 && !/[a-z]\d{2,}!?$/.test(chain) && (isVariable(names.at(-1) ?? '') || !isJumbled(chain))
  // Code has nothing but an operator after a closing bracket, and none of these symbols.
  if (/[)\]}][A-Za-z\d]|[^([][#@^~%]|\w!\w/.test(sample)) return false
  return !isJumbled(sample) || wordShare(chain) > 0.8
}

function isJumbled(code: string): boolean {
  return code.length >= 8 && /\d[A-Za-z]|[A-Z][a-z]?[A-Z]|[a-z][A-Z]\d/.test(code) && wordShare(code) < 0.5
}

/** A name that code would give to a secret or to its type. */
export function isVariable(value: string): boolean {
  return (
    /^(?:[A-Za-z_$]+(?:(?:2|3|32|64|256|25519)[A-Za-z_]+)?)?\d?!?$/.test(value) &&
    /pass|pwd?|secret|token|key|cred|hash|crypt|argon|auth|input|field|value|str(?:ing)?$|type$|schema$|^arg|^param/i.test(
      value,
    )
  )
}

const COMMON_WORD =
  /\b(?:an?|the|is|are|was|be|to|of|or|and|for|in|on|at|if|as|it|by|not|no|from|with|that|this|must|should|can|will|when|see|same|use[sd]?|enter|please|invalid|wrong|incorrect|missing|required|too|only|flags?|options?|arguments?|parameters?|instead|prompts?|set|changed?|reset|updated?|expired|correct(?! )|passed|failed|ok|n\/a|passw\w*|passe|secret|token|key)\b/i

/** Words that say something about a secret, such as a label or an error message. */
export function isProse(value: string): boolean {
  if (/^[^!-~]+$|^(?:required|nullable|string|min|max)[|:]/.test(value)) return true
  if (!value.includes(' ')) return COMMON_WORD.exec(value)?.[0] === value.replace(/[:?]$/, '')
  return COMMON_WORD.test(value) && !value.split(' ').some((word) => /[A-Za-z]\d.*[A-Za-z!]|[A-Za-z]\d\d/.test(word))
}

/** For a place where only a password can stand. */
export function isLiteral(value: string): boolean {
  return value !== '' && !isStandIn(value) && !/^[A-Z_]*(?:PASS|PWD|TOKEN|SECRET|KEY)[A-Z_]*$/.test(value)
}

export interface Value {
  text: string
  start: number
  end: number
  isQuoted: boolean
}

const QUOTE = /(?:[bfru@$](?=["']))?("""|'''|\\{0,3}["']|[`“‘])/y
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '‘': '’' }
const MAX_QUOTED_CHARS = 256
/** Where a bare value ends: at a space, a quote, punctuation or text of East Asia, an escaped line end, a closing tag or the next `name=`. */
const BARE_END =
  /[^!-~\xa1-\u1fff\ud800-\udfff]|["`]|'(?![A-Za-z\d])|\\{1,3}["']|\\[nrt]|<\/|&&|&[a-z]=|\|\||[&;,](?:amp;)?[A-Za-z_][\w.[\] -]{1,40}=|,[A-Za-z_]{2,40}:|$/g
const BRACKETS: Record<string, string> = { ')': '(', ']': '[', '}': '{', '>': '<' }

/** The value that starts here, without its quotes or the punctuation after it. */
export function valueAt(text: string, index: number): Value {
  const opening = matchAt(QUOTE, text, index)
  const start = index + (opening?.[0].length ?? 0)
  const quotedEnd = opening?.[1] ? closingQuote(text, start, CLOSING_QUOTES[opening[1]] ?? opening[1]) : undefined
  const end = quotedEnd ?? bareEnd(text, start)
  return { text: text.slice(start, end), start, end, isQuoted: quotedEnd !== undefined }
}

function closingQuote(text: string, start: number, quote: string): number | undefined {
  for (let at = start; at < Math.min(text.length, start + MAX_QUOTED_CHARS) && text[at] !== '\n'; at++) {
    if (text.startsWith(quote, at)) return at
    if (text[at] === '\\') at++
  }
  return undefined
}

function bareEnd(text: string, start: number): number {
  let end = matchAt(BARE_END, text, start)?.index ?? start
  const value = text.slice(start, Math.min(end, start + SAMPLE_CHARS))
  if (value.endsWith('**') && !value.startsWith('*')) end -= 2
  for (; end > start; end--) {
    const last = text.charAt(end - 1)
    const opener = BRACKETS[last]
    if (opener ? value.includes(opener) : !'.,;:\\'.includes(last)) break
  }
  return end
}

const BITS_PER_CHAR = 4
const WINDOW_CHARS = 4
const HASHES = 1 << (WINDOW_CHARS * BITS_PER_CHAR)
const CHAR_BITS = 31

/** A hash of the last four characters, the same in either case. */
const roll = (hash: number, code: number): number => ((hash << BITS_PER_CHAR) ^ (code & CHAR_BITS)) & (HASHES - 1)

/** The text that was searched last, and the low byte of each of its characters, which is quicker to step through. */
let searched = { text: '', bytes: Buffer.alloc(1) }

/**
 * Gives a search for the first of `words`, each of three characters or more, from a given place on. All text is searched
 * for a few dozen words, and a pattern with that many alternatives is several times slower than this.
 */
export function wordSearch(words: string[], flags = ''): (text: string, from: number) => RegExpExecArray | null {
  const pattern = new RegExp(words.map((word) => word.replaceAll('.', '\\.')).join('|'), `y${flags}`)
  const starts = new Uint8Array(HASHES)
  for (const word of words) {
    const start = [0, 1, 2].map((index) => word.charCodeAt(index)).reduce(roll, 0)
    if (word.length >= WINDOW_CHARS) starts[roll(start, word.charCodeAt(3))] = 1
    else for (let any = 0; any <= CHAR_BITS; any++) starts[roll(start, any)] = 1
  }
  return (text, from) => {
    if (text !== searched.text) searched = { text, bytes: Buffer.from(text, 'latin1') }
    const { bytes } = searched
    // One step past the end, for a word of three characters there.
    for (let at = from, hash = 0; at <= text.length; at++) {
      hash = roll(hash, at < text.length ? (bytes[at] as number) : 0)
      if (starts[hash] === 0 || at - 3 < from) continue
      pattern.lastIndex = at - 3
      const found = pattern.exec(text)
      if (found) return found
    }
    return null
  }
}
