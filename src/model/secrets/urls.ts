// Passwords before a host, signatures in a query, and addresses that are secrets themselves.
import { anyOf, isLiteral, isRandom, isStandIn, MASK, matchAt, type Span } from './values.ts'

/** The rest of an address, from its `://`. */
const ADDRESS = /:\\?\/\\?\/((?:[^\s"`:]|:(?!\\?\/\\?\/)){1,4096})/g
/** A password may hold an `@`, so the host follows the last one before the path. */
const PASSWORD = /^([^/:?#[\]]{0,100}:)([^/]+)@(?=[\w[$%{-]|\/|$)/
/** It may hold a `/` too, unless that makes it a port and a path. */
const PASSWORD_WITH_SLASH = /^([\w.%+-]{0,100}:)(?!\d*\/|[$%{]|[A-Za-z]+\/)([^@]{1,200}[^@/])@[\w-]+(?:[.:/]|$)/
const WEBHOOK = anyOf([
  /hooks\.slack\.com\/(?:services|workflows|triggers)\//,
  /(?:\w+\.)?discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/\d+\//,
  /(?:[\w-]+\.webhook|outlook)\.office\.com\/webhook(?:b2)?\//,
  /[\w-]+\.(?:g\.alchemy\.com\/v2|infura\.io\/v3)\/|api\.cloudflare\.com\/client\/v4\/pages\/webhooks\/deploy_hooks\//,
  /[\w.:-]{1,100}\/hooks\/(?=[a-z\d]{26}(?![\w/-]))/, // Mattermost
  /hooks\.zapier\.com\/hooks\/catch\/\d+\/|maker\.ifttt\.com\/trigger\/[\w/-]{1,80}\/key\//,
  /open\.(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook\/|hook\.[\w.]{0,8}make\.com\/|hc-ping\.com\//,
])
const WEBHOOK_SECRET = new RegExp(String.raw`^(${WEBHOOK.source})([\w/@+-]{6,})`)
/** Those that are secret only in an address. The names that are secret everywhere are in settings.ts. */
const PARAMETER =
  /([?&](?:amp;)?(?:sig|(?:x-amz-|x-goog-|oauth_)?signature|hmac|code|jwt|appid)=)([\w%+/=.~-]{15,}[\w=-])/gi
/** MySQL's driver for Go, Oracle's for Java, and a line of `.pgpass`. */
const DSN =
  /(?<=(?:^|[\s"'`=(])[\w.-]{1,40}:)[^\s:"'`]{1,200}(?=@(?:tcp|unix)\()|(?<=oracle:thin:\w{1,40}\/)[^\s@]{1,200}(?=@)|(?<=[\w*]:5432:[\w*-]{1,63}:[\w.-]{1,63}:)[^\s"'`]{1,200}/g

export function findInUrls(text: string, spans: Span[]): void {
  if (!text.includes(':')) return
  for (let found = matchAt(ADDRESS, text, 0); found; found = ADDRESS.exec(text)) {
    const address = found[1] ?? ''
    const start = found.index + found[0].length - address.length
    const add = (offset: number, secret: string): void =>
      void spans.push([start + offset, start + offset + secret.length])

    const [, user = '', password] = credentialsOf(address) ?? []
    if (password && (isLiteral(password) || password.startsWith(`${MASK}@`))) add(user.length, password)
    const token = /^[\w-]{20,}(?=(?::(?:x-oauth-basic)?)?@)/.exec(address)?.[0]
    if (token && isRandom(token) && !isStandIn(token)) add(0, token)
    const [, service = '', path] = WEBHOOK_SECRET.exec(address) ?? []
    if (path && (isRandom(path) || path.length > 24) && !isStandIn(path)) add(service.length, path)
    if (!address.includes('?')) continue
    for (const { index, 1: name = '', 2: value = '' } of address.matchAll(PARAMETER)) {
      if (isRandom(value) && !isStandIn(value)) add(index + name.length, value)
    }
  }
  if (!text.includes('5432:') && !(text.includes('@') && /@(?:tcp|unix)\(|oracle:thin/.test(text))) return
  for (const { index, 0: password } of text.matchAll(DSN)) {
    if (isLiteral(password)) spans.push([index, index + password.length])
  }
}

function credentialsOf(address: string): RegExpExecArray | null {
  if (!address.includes('@')) return null
  // An `@` in a query, or in the next item of a list, is no part of them.
  const head = /^(?:[^:]*:\d+[?#,;']|[^@]*@[\w.:-]+(?:\?\w+=|[;,]\w+=|'))/.exec(address)?.[0] ?? address
  return PASSWORD.exec(head) ?? PASSWORD_WITH_SLASH.exec(head)
}
