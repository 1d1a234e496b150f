// Keys that show what they are by their prefix. Most of the shapes are those of gitleaks (MIT, © Zachary Rice).
import { anyOf, isRandom, matchAt, type Span } from './values.ts'

/** Each matches a prefix and the shortest key that has it. */
const SHAPES = [
  /sk-[\w-]{20}/, // OpenAI, Anthropic and many more
  /[sr]k_(?:live|test|prod)_\w{10}|whsec_[\w+/]{20}[\w+/=]*/, // Stripe
  /gh[pousr]_\w{30}|github_pat_\w{30}/,
  /gl(?:pat|rt)-[\w-]{20,}(?:\.\w{2}\.?\w{7,9}\b)?|gl(?:cbt|dt|ffct|ft|imt|agent|oas|ptt|soat)-[\w-]{20}|GR1348941[\w-]{20}/,
  /xox(?:e\.xox)?[abcdeoprs]-[\w-]{10}[\w%-]*|xapp-\d-[\w-]{20}/, // Slack
  /(?:A[KS]IA|ABIA|ACCA|A3T[A-Z\d])[A-Z\d]{16}\b|(?:ABSK|bedrock-api-key-)[\w+/]{28}[\w+/=]*/, // AWS
  /AIza[\w-]{35}|ya29\.[\w-][\w.-]{18,}[\w-]|GOCSPX-[\w-]{24}|1\/\/0[\w-]{40}/, // Google
  /[\w~.]{3}\dQ~[\w~.-]{30,33}[\w~-]/, // Microsoft Entra
  /(?:npm|hf|gsk|api_org|r8|pnu|ntn|lin_api|lin_oauth|rdme|rubygems|sbp|nfp|sk|secret|CLOJARS|clojars)_[A-Za-z\d]{30}/,
  /(?:xai|pypi|nvapi|pplx|pul|PMAK|HRKU|xkeysib|tk-us|s-s4t2(?:ud|af))-[\w-]{40}|fio-u-[\w=-]{64}/,
  /(?:tvly|p8e|ico|tskey|NRAK|NRII|AGE-SECRET-KEY|FLWSECK(?:_TEST)?|sq0(?:atp|csp))-[\w-]{12}/,
  /(?:do[opr]_v1|shp(?:at|ca|pa|ss)|glsa|sntryu|sgp|fo1|figd|lsv2|pcsk|dckr_pat|sb_secret|sm_[aps]at)_[\w-]{16}/,
  /(?:duffel|shippo)_(?:live|test)_[\w=-]{40}|pscale_(?:tkn|oauth|pw)_[\w=.-]{31,}[\w=-]/,
  /(?:glc|sntrys|ops|fm1[ar]|fm2)_[A-Za-z\d+/]{32}[\w+/=]*/,
  /(?:dapi|SK|key-)[A-Fa-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b/, // Databricks, Twilio, Mailgun, Mailchimp
  /(?:AKCp|cmVmd|EZ[AT]K|EAA[CM]|eyJrIjoi|ATATT3)[\w-]{50}[\w=-]*|LTAI[A-Za-z\d]{20}\b|API-[A-Z\d]{26}\b/,
  /(?:hv[sbr]\.|dp\.(?:pt|sa|ct|st(?:\.[\w-]{1,35})?)\.|sha256~)[\w-]{24}/, // Vault, Doppler, OpenShift
  /(?:SG|dt0c01|[ps]at\.[\w-]{22})\.[\w-]{20,24}\.[\w-]{20}|pat[A-Za-z\d]{14}\.[a-f\d]{64}/,
  /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}|v1\.0-[a-f\d]{24}-[a-f\d]{100}|[A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk/,
  /\d{15,16}[|%][\w-]{27}|EAAA[\w-]{60}(?![\w+/=-])|4b1d(?![a-f\d]{38})[A-Za-z\d]{38}\b/, // Facebook, Square, ClickHouse
  /A3-[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}/, // 1Password
  /(?:(?<=bot)|\b)\d{8,10}:AA[\w-]{32}|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27}/, // Telegram, Discord
  /eyJ[\w-]{8,512}\.(?:eyJ[\w-]{8,}(?:\.[\w-]*)?|[\w-]{0,700}\.[\w-]{16}(?:\.[\w-]{16,}){2})/, // JWT, signed or encrypted
]
/** Not the middle of a word such as `task-`, but perhaps the end of `\n`, `%3D` or a colour's code. */
const KEY = new RegExp(
  String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{0,12}m|/bot)(?:${anyOf(SHAPES).source})[\w-]*`,
  'g',
)
const MIN_KEY_CHARS = 18
const IN_KEY = new Uint8Array(128)
for (const range of ['az', 'AZ', '-:', '__', '++', '==', '~~', '%%', '||'])
  IN_KEY.fill(1, range.charCodeAt(0), range.charCodeAt(1) + 1)
/** Most paths and names have none of these. */
const MAY_BE_KEY = /\d[A-Za-z\d]|[A-Z][a-z]?[A-Z\d]|[a-z]{16}/
const LOOKBEHIND_CHARS = 16
/** An AWS key's secret half has no prefix, but is pasted after its id. */
const AWS_SECRET = /(["']?[\s,:;|]{1,8}["']?)([A-Za-z\d+/]{40})(?![\w+/=])/y

export function findVendorKeys(text: string, spans: Span[]): void {
  for (let run = nextRun(text, 0); run; run = nextRun(text, run[1])) {
    const from = Math.max(0, run[0] - LOOKBEHIND_CHARS)
    const near = text.slice(from, run[1])
    if (!MAY_BE_KEY.test(text.slice(...run))) continue
    for (let key = matchAt(KEY, near, run[0] - from); key; key = KEY.exec(near)) {
      if (!isKey(key[0])) continue
      const end = from + key.index + key[0].length
      spans.push([from + key.index, end])
      const [, gap, secret] = (/^A[KS]IA/.test(key[0]) && matchAt(AWS_SECRET, text, end)) || []
      if (gap && secret && /[A-Z]/.test(secret)) spans.push([end + gap.length, end + gap.length + secret.length])
    }
  }
}

/** The next run of characters that is long enough for a key. It reads few of a text's characters, unlike a pattern. */
function nextRun(text: string, from: number): Span | undefined {
  const isInKey = (index: number): boolean => {
    const code = text.charCodeAt(index)
    return code < IN_KEY.length && IN_KEY[code] === 1
  }
  for (let start = from; start + MIN_KEY_CHARS <= text.length; ) {
    let end = start + MIN_KEY_CHARS
    let gap = end - 1
    while (gap >= start && isInKey(gap)) gap--
    if (gap < start) {
      while (end < text.length && isInKey(end)) end++
      return [start, end]
    }
    start = gap + 1
  }
  return undefined
}

/** `sk-learn-pipeline-notes` and `ghp_xxxx…` have a key's prefix and length, but not its body. */
function isKey(key: string): boolean {
  if (/x{8}|X{8}|0{16}|EXAMPLE$/.test(key)) return false
  if (/^A[A-Z\d]{19}$/.test(key)) return true
  const pieces = key.split(/[-_.]/)
  const isName = pieces.every((piece) =>
    /^(?:[A-Za-z][a-z]{0,15}\d{0,4}|[A-Z]{0,12}|\d{1,8}|\w{2,3}|i18n|a11y)$/.test(piece),
  )
  const body = key.replace(/^(?:[A-Za-z]{2,10}[-_.]){1,2}(?=.{12})/, '')
  return !isName && (isRandom(body) || /[A-Za-z\d]{24}|\d{9}/.test(key))
}
