// Credentials in HTTP headers. The scheme, and the names of parameters and cookies, stay unmasked.
import { isCode, isRandom, isStandIn, isVariable, matchAt, type Span } from './values.ts'

const SCHEME = /(?:[fr]?\\{0,3}["'`])?(?:([A-Za-z][\w-]{1,24}) +(?=[\w+/$<{[-]))?/y
const CREDENTIALS = /[\w+/=.~:|%!-]*[\w+/=-]/y
const PARAMETER = /[,; ]{0,3}([\w.-]{1,64})=(\\?"?)([^\s"'`\\,;]+)(?:\\?"(?=[,;]))?/y
const QUOTED_PARAMETER = /[, ]{0,3}([\w-]{1,64})=(\\?")([^"\\\n]{0,512})\\?"/y
const SECRET_PARAMETER = /(?:response|signature|sig|token|mac|secret|key|password)$/i
const KNOWN_SCHEME = /^(?:basic|bearer|token|api-?key|key|negotiate|ntlm|ssws|bot|oauth)$/i

/** Both take the place where a header's value starts, and give the place where they stopped reading. */
export function findAuthorization(text: string, index: number, spans: Span[]): number {
  const [prefix = '', scheme = ''] = matchAt(SCHEME, text, index) ?? []
  let at = index + prefix.length
  if (scheme && !isRandom(scheme) && /^[\w-]+=[^=\s'`]/.test(text.slice(at, at + 66)) && !/^basic$/i.test(scheme)) {
    for (;;) {
      const [all, name = '', , value = ''] = matchAt(QUOTED_PARAMETER, text, at) ?? matchAt(PARAMETER, text, at) ?? []
      if (!all) break
      const start = at + all.lastIndexOf(value)
      if (SECRET_PARAMETER.test(name) && !isStandIn(value)) spans.push([start, start + value.length])
      at += all.length
    }
    if (at > index + prefix.length) return at
  }
  // A short key may be followed by words, and so pass for a scheme.
  if (scheme.length >= 16 && !/^[A-Z\d-]+$/.test(scheme) && isRandom(scheme))
    at -= prefix.length - prefix.indexOf(scheme)
  at += /^SharedKey/.test(scheme) ? text.slice(at, at + 25).indexOf(':') + 1 : 0
  const value = matchAt(CREDENTIALS, text, at)?.[0] ?? ''
  const end = at + value.length
  const isLikely =
    isRandom(value) ||
    (KNOWN_SCHEME.test(scheme) && /\d|=$|[a-z]{20}/.test(value) && !isVariable(value)) ||
    (/^basic$/i.test(scheme) &&
      /^[A-Za-z\d+/]+=*$/.test(value) &&
      value.length % 4 === 0 &&
      /.[A-Z].*[A-Z]/.test(value))
  if (
    value.length >= 6 &&
    isLikely &&
    !isStandIn(value) &&
    !isCode(value) &&
    !/[(…]|\.\.\./y.test(text.slice(end, end + 3))
  ) {
    spans.push([at, end])
  }
  return end
}

export function findCookies(text: string, index: number, spans: Span[]): number {
  let at = index + (/^\\{0,3}["'`]/.exec(text.slice(index, index + 4))?.[0].length ?? 0)
  for (let cookie = matchAt(PARAMETER, text, at); cookie; cookie = matchAt(PARAMETER, text, at)) {
    const [all, name = '', quote = '', value = ''] = cookie
    const start = at + all.indexOf('=') + 1 + quote.length
    const isSession =
      /sess|sid$|auth|token|jwt|csrf|login|remember/i.test(name) && value.length >= 6 && /\d/.test(value)
    const isSecret = isSession || (value.length >= 16 && isRandom(value))
    if (isSecret && !isStandIn(value) && !/^(?:path|domain)$/i.test(name)) spans.push([start, start + value.length])
    at += all.length
  }
  return at
}
