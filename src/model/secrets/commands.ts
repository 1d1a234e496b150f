// Passwords that common programs take by a short flag or by position. Long flags are found by their names.
import { findCookies } from './headers.ts'
import { isLiteral, isPlaceholder, isProse, isRandom, matchAt, type Span, valueAt, wordSearch } from './values.ts'

interface Rule {
  programs: string[]
  /** Matches up to where the value starts. */
  flag: RegExp
  /** What comes before the password in the value, such as a user's name. */
  prefix?: RegExp
}

const RULES: Rule[] = [
  { programs: ['curl', 'curl.exe'], flag: /\s(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])/g, prefix: /^[^:]*:/ },
  { programs: ['http', 'https', 'xh'], flag: /\s(?:-a |--auth[ =])/g, prefix: /^[^:]*:/ },
  {
    programs: [
      'mysql',
      'mysqldump',
      'mysqladmin',
      'mysqlimport',
      'mysqlcheck',
      'mysqlsh',
      'mariadb',
      'mariadb-dump',
      '7z',
      '7za',
      'unrar',
    ],
    flag: /\s-p(?=\S)(?![\d.]+:\d)/g,
  },
  { programs: ['sshpass'], flag: /^(?: -[ve])* -p ?/g },
  {
    programs: ['docker login', 'podman login', 'registry login', 'az login', 'oc login', 'cf login'],
    flag: /\s-p[ =]?/g,
  },
  {
    programs: ['mongo', 'mongosh', 'mongodump', 'mongorestore', 'mongoexport', 'mongoimport', 'twine', 'cqlsh'],
    flag: /\s-p[ =]?/g,
  },
  { programs: ['redis-cli', 'valkey-cli'], flag: /\s(?:-a|AUTH) /g },
  { programs: ['sqlcmd', 'bcp', 'mosquitto_pub', 'mosquitto_sub', 'ipmitool', 'zip', 'unzip'], flag: /\s-P ?/g },
  { programs: ['ldapsearch', 'ldapadd', 'ldapmodify', 'ldapdelete', 'ldapwhoami'], flag: /\s-w ?/g },
  { programs: ['smbclient', 'rpcclient'], flag: /\s(?:-U ?|--user=)/g, prefix: /^[^%]*%/ },
  { programs: ['net use'], flag: /\s\/u(?:ser)?:\S+ (?!\/)/g },
  { programs: ['xfreerdp'], flag: /\s\/p:/g },
  { programs: ['lftp'], flag: /\s-u /g, prefix: /^[^,]*,/ },
  { programs: ['sqlplus'], flag: /^(?: -\w)* /g, prefix: /^\w+\// },
  { programs: ['openssl'], flag: /\s(?:-k |-pass(?:in|out|word)? ["']?pass:)/g },
  {
    programs: ['htpasswd'],
    flag: /^ -(?:[a-zA-Z]{0,4}(?:nb|bn|nBb)[a-zA-Z]{0,4}|[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S+) \S+ /g,
  },
  { programs: ['rabbitmqctl'], flag: /\s(?:add_user|change_password) \S+ /g },
  { programs: ['vault login'], flag: /^ (?!-)/g },
  { programs: ['gh secret set'], flag: /\s(?:-b ?|--body[ =])/g },
  { programs: ['ssh-keygen'], flag: /\s-[NP] /g },
  { programs: ['ConvertTo-SecureString'], flag: /^ (?:-String )?(?=["'])/g },
  {
    programs: ['echo', 'printf'],
    flag: /^ (?:-n )?(?=\S+ ?\| ?(?:sudo -S|[^|\n]{0,200}--(?:password-stdin|with-token)))/g,
  },
  { programs: ['echo'], flag: /^ (?=\S+ ?\| ?(?:sudo )?chpasswd)/g, prefix: /^[^:]*:/ },
]
const nextProgram = wordSearch(RULES.flatMap(({ programs }) => programs.map((name) => `${name} `)))
/** To the end of the line or of the command, whichever is first. */
const ARGUMENTS = /(?:\\\r?\n|"(?:[^"\\]|\\.){0,1024}"|'[^']{0,1024}'|(?!&&|; |\| )[^\n`]){0,2048}(?:\| [^\n]{0,240})?/y

export function findInCommands(text: string, spans: Span[]): void {
  // A program's name among its own arguments is not read again.
  let readUntil: Map<Rule | undefined, number> | undefined
  for (let program = nextProgram(text, 0); program; program = nextProgram(text, program.index + 1)) {
    const name = program[0].trimEnd()
    const start = program.index + name.length
    if (/[\w-]/.test(text.charAt(program.index - 1)) && text[program.index - 2] !== '\\') continue
    const rules = RULES.filter(({ programs }) => programs.includes(name))
    readUntil ??= new Map()
    if (start < (readUntil.get(rules[0]) ?? 0)) continue
    const pipeline = matchAt(ARGUMENTS, text, start)?.[0] ?? ''
    const ownEnd = pipeline.lastIndexOf('| ') < 0 ? pipeline.length : pipeline.search(/\| [^"']*$|$/)
    readUntil.set(rules[0], start + ownEnd)
    for (const rule of rules) {
      for (const { index, 0: flag } of pipeline.matchAll(rule.flag)) {
        const span = index < ownEnd && passwordAt(text, start + index + flag.length, rule)
        if (span) spans.push(span)
      }
    }
    const cookies = name.startsWith('curl') && /\s-b /.exec(pipeline)
    if (cookies) findCookies(text, start + cookies.index + cookies[0].length, spans)
  }
}

function passwordAt(text: string, index: number, { prefix }: Rule): Span | undefined {
  const value = valueAt(text, index)
  // Some services take a key as the user's name, with no password or a dummy one.
  const key = prefix && /^[\w-]{20,}(?=:[Xx]?(?:$|[\s"']))/.exec(text.slice(value.start, value.end + 2))?.[0]
  if (key && isRandom(key) && isLiteral(key)) return [value.start, value.start + key.length]
  const user = prefix ? prefix.exec(text.slice(value.start, value.end + 1))?.[0] : ''
  if (user === undefined) return undefined
  // In `user:"password"`, the value ends at the quote.
  if (user && user.length >= value.text.length) {
    const quoted = valueAt(text, value.start + user.length)
    return !value.isQuoted && quoted.isQuoted && isLiteral(quoted.text) ? [quoted.start, quoted.end] : undefined
  }
  let password = value.text.slice(user.length)
  if (user.endsWith('/')) password = password.replace(/@[^@]*$/, '')
  if (!value.isQuoted && !user && /^(?:--?[A-Za-z]|[<>|&])/.test(password)) return undefined
  const start = value.start + user.length
  const isWord = !value.isQuoted && !user && text[index - 1] === ' ' && isProse(password)
  const isPassword = !isWord && !isPlaceholder(password)
  return isPassword ? [start, start + password.length] : undefined
}
