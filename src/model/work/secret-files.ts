// Files that exist to hold secrets, and the commands that write or print them. docs/masking.md says what holds.
import { MASK, storable } from '../secrets.ts'
import { parseScript, programWords, type SimpleCommand } from './script.ts'

const NAME =
  /\.env(?:\.(?!(?:example|sample|template|dist)(?![\w.-]))[\w.*-]+|\*)?|(?!(?:process|meta)\.)[\w*-]+\.env|\.envrc|\.dev\.vars|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|credentials(?:\.json)?|secrets?\.(?:ya?ml|json|toml)|id_(?:rsa|dsa|ecdsa|ed25519)/
    .source
const EXTENSION = '\\.(?:pem|key|p8|tfvars)'
const SECRET_FILE = new RegExp(`(?:(?:^|[\\\\/])(?:${NAME})|[^\\\\/]${EXTENSION})$`, 'i')
/** The same, among other words. */
const NAMED = new RegExp(`(?:(?<![^\\s\\\\/'"=<>(])(?:${NAME})|[\\w*]${EXTENSION})(?![^\\s'"\`;&|<>),])`, 'i')
const HINT =
  /env|\.(?:dev\.vars|pgpass|htpasswd|pem|key|p8|tfvars)|netrc|credentials|secrets?\.|id_[rde]|set\b|export|declare/i
let last = { text: '', hasHint: false }

/** A quick test that most commands fail. One command is asked about several times in a row. */
function hasHint(text: string): boolean {
  if (text !== last.text) last = { text, hasHint: HINT.test(text) }
  return last.hasHint
}

/** Every value in it is secret, whatever it is called. */
export const isSecretFile = (path: string): boolean => SECRET_FILE.test(path)

const namesSecretFile = (text: string): boolean => hasHint(text) && NAMED.test(text)

/** As `storable`, for a command or what may be one. */
export const storableCommand = (command: string, length: number): string => storable(withoutFileValues(command), length)

/** They write the files that they name. */
const WRITER =
  /^(?:tee|sponge|(?:Set|Add)-Content|Out-File|dotenvx? set|(?:g?sed|perl|yq) (?:\S+ )*?(?:-[a-zA-Z]*i|--in-?place))/i
/** Their arguments are what they put out. */
const SPELLS = /^(?:echo|printf|g?sed|perl|awk|jq|yq|dotenvx?|(?:Set|Add)-Content|Write-Output)$/i
const WRITES_IN_CODE = /(?:write|append)_?(?:File|text)|\bopen\([^\n]{0,200}["'][wa]/
const SETTING = /(?<=(?:^|[\s"'`]|\\n)[A-Z][A-Z\d_]{0,80}=["']?)(?:[^\s"'`\\]|\\(?!n))+/g
const MAX_NESTING = 3

/** Masks what a command puts into a file of secrets, and leaves the names of the settings. */
export function withoutFileValues(text: string, nesting = 0): string {
  if (!namesSecretFile(text)) return text
  const pieces: [command: SimpleCommand, start: number, end: number, word?: string | undefined][] = []
  const script = parseScript(text, (...piece) => pieces.push(piece))
  const feeders = feedersIn(script)
  let [masked, done] = ['', 0]
  for (const [command, start, end, word] of pieces.sort((a, b) => a[1] - b[1])) {
    const typed = text.slice(start, end)
    const program = feeders.get(command)
    let kept = typed
    if (word === undefined ? program !== undefined : isValue(word, program, feeders.size > 0))
      kept = maskedValues(typed)
    else if (/[\s(]/.test(word ?? typed) && namesSecretFile(typed)) {
      // The script of `bash -c`, of `ssh` or of an interpreter.
      const quote = /^(["']).*\1$/s.exec(typed)?.[1] ?? ''
      const inner = typed.slice(quote.length, typed.length - quote.length)
      if (WRITES_IN_CODE.test(inner)) kept = typed.replace(SETTING, MASK)
      else if (nesting < MAX_NESTING) kept = quote + withoutFileValues(inner, nesting + 1) + quote
    }
    masked += text.slice(done, start) + kept
    done = end
  }
  return masked + text.slice(done)
}

/** `program` is set if the word's command feeds such a file. Any variable of a script that writes one may end up there. */
function isValue(word: string, program: string | undefined, writes: boolean): boolean {
  if (/^\w+=/.test(word)) return writes
  if (!program || word === program || !SPELLS.test(program)) return false
  return (
    !/^(?:--?[a-z-]{1,12}(?:\.bak)?|[{!]|then|else|do|sudo|(?:[\w~./-]*\/)?\.env[\w.-]*)$/i.test(word) &&
    (/[\s=]/.test(word) || !isSecretFile(word))
  )
}

/** The commands whose output or arguments reach a file of secrets, each with its program. */
function feedersIn(script: SimpleCommand[]): Map<SimpleCommand, string> {
  const all = script.map((command) => programWords(command))
  const moves = all.filter((words) => /^(?:mv|cp)$/.test(words[0] ?? '') && isSecretFile(words.at(-1) ?? ''))
  const moved = new Set(moves.map((words) => words.at(-2)))
  const isTarget = (path: string): boolean => isSecretFile(path) || moved.has(path)
  const feeders = new Map<SimpleCommand, string>()
  let [feeds, isInGroup] = [false, false]
  for (const [index, command] of [...script.entries()].reverse()) {
    const words = all[index] ?? []
    const writes =
      command.outputs.some(({ path }) => isTarget(path)) || (WRITER.test(words.join(' ')) && words.some(isTarget))
    feeds = writes || isInGroup || (feeds && command.next === '|')
    // Any command before the end of a group may be in it.
    isInGroup ||= feeds && (/^(?:\}|done|fi|)$/.test(words[0] ?? '') || Boolean(command.subshells?.length))
    if (feeds) feeders.set(command, words[0] ?? '')
  }
  return feeders
}

/** A line's indentation or quote with a setting's name, the rest, and a closing quote. A key's last line may end in `=`. */
const LINE = /^(\s*\$?["']?(?:(?:export )?[A-Za-z_][\w.]{0,80} ?[=:](?![=/]|["']?$) ?|[A-Z_]{1,40}=)?)(.*?)(["']?)$/s

function maskedValues(typed: string): string {
  const maskedLine = (line: string): string => {
    const [, name = '', value = '', quote = ''] = LINE.exec(line) ?? []
    return /^(?:["']?\$\{?\w+\}?|%s|\s*)$/.test(value) && !typed.startsWith("'$")
      ? line
      : name + (value[0] === quote ? quote : '') + MASK + quote
  }
  return typed
    .split(/(\r?\n|\\n)/)
    .map((line, index) => (index % 2 ? line : maskedLine(line)))
    .join('')
}

const PRINTER =
  /(?:^|[\s("'`/])(?:cat|bat|tac|nl|head|tail|less|more|e?grep|rg|g?sed|awk|cut|sort|uniq|tr|xargs|tee|jq|yq|diff|git show|xxd|od|strings|base64|type|Get-Content|read(?:File\w*|_text)|open)[ (]/i
/** With a variable in what it prints, or with its commands traced. */
const ECHOES = /\b(?:echo|printf) [^\n;&|]{0,200}\$\{?[A-Z]|\b(?:set|(?:ba|z)?sh) -[a-z]{0,4}x/
const DUMP =
  /(?:^|[\s;&|("'/])(?:printenv\b|(?:env(?: -0)?|export -p|declare -[px]) *(?:$|[\n;&|)"']|2>)|(?:Get-ChildItem|gci|dir) env:)|(?:^|[\n;&(] *)(?:set|export) *(?:$|[\n;|])|\/proc\/\w+\/environ/

/** Whether its output may have the values of a file of secrets or of the environment, in a form that no rule would know. */
export function printsSecrets(command: string): boolean {
  if (hasHint(command) && DUMP.test(command)) return true
  if (!namesSecretFile(command)) return false
  // Quotes go first, since a pattern may have a `|` in it.
  const parts = command.replace(/"[^"\n]*"|'[^'\n]*'/g, (quoted) => quoted.replace(/[;&|]/g, ' ')).split(/[\n;&|]/)
  return ECHOES.test(command) || parts.some((part) => namesSecretFile(part) && PRINTER.test(part.replace(/>.*/, '')))
}
