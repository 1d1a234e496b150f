// What the name of a variable, a field, a header or a flag says about its value.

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
