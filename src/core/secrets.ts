// Keys that people paste into prompts and commands. The index outlives the transcripts, so it must not hold them.

export const MASK = '[masked]'
/** Raised whenever the rules improve, so that text that is already stored is masked again. */
export const MASKING_VERSION = 2

const KNOWN_SHAPES = [
  /sk-[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /gh[pousr]_\w{30,}/,
  /github_pat_\w{30,}/,
  /glpat-[\w-]{20,}/,
  /(?:npm|hf|gsk)_[A-Za-z\d]{30,}/,
  /(?:xai|pypi)-[\w-]{40,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /ya29\.[\w-]{20,}/,
  /eyJ[\w-]{8,512}\.eyJ[\w-]{8,8192}\.[\w-]*/,
]
const KEY = new RegExp(KNOWN_SHAPES.map(({ source }) => source).join('|'), 'g')
/** Not the middle of a word such as `task-`, but perhaps the end of `\n`, `%3D` or a colour's code. */
const BEFORE_KEY = /(?:^|[^A-Za-z\d]|\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]*m)$/
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY( BLOCK)?-----[\s\S]*?(-----END [A-Z ]{0,50}-----|$)/g
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}@/g
// A digit in the value tells a secret from code such as `token = readToken`.
const NAMED =
  /((?:(?:api|access|secret|private)[_-]?key(?:_base)?|secret|token|passw(?:or)?d)\\?["']? {0,3}[=:] {0,3}\\?["']?|--(?:api-key|secret|token|password) ["']?|\bBearer |Authorization: (?:Basic|token) )(?=[\w+/=.~-]{0,64}\d)[\w+/=.~-]{12,}/gi
const MAY_HOLD_ONE = /[-_=:]|A[KSI]|eyJ|ya29|earer/

export function maskSecrets(text: string): string {
  if (!MAY_HOLD_ONE.test(text)) return text
  return text
    .replace(PRIVATE_KEY, MASK)
    .replace(KEY, (key, at, all) => (BEFORE_KEY.test(all.slice(Math.max(0, at - 16), at)) ? MASK : key))
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(NAMED, `$1${MASK}`)
}
