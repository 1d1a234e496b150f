// Commands for people to paste. Whatever a folder is called, it stays one word.

export interface Launch {
  cwd: string | null
  argv: string[]
  variables: Record<string, string>
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these cannot be printed or pasted as they are
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g
/** A substitution drops the line feeds at its end, so they take the next character along. The last ones stay literal. */
const SPECIAL = new RegExp(`['\\\\]|\\n+[^\\n]|(?!\\n)${UNPRINTABLE.source}`, 'gu')
const BARE_WORD = /^(--?)?[a-z]+(-[a-z]+)*$/

/** By a process's name. A login shell's begins with a dash. */
export const isShell = (name: string): boolean => /^-?(?:(?:a|ba|z|da|k|fi|t?c)?sh|nu|pwsh|powershell|cmd)$/.test(name)

/** By its name or path: whether it understands what `quotePosix` makes. */
export const takesPosixLine = (shell: string): boolean => /(?:^-?|\/)(?:ba|z|da|k|fi)?sh$/.test(shell)

/** Means the same in sh, bash, zsh and fish, where a backslash inside quotes would not. */
export function quotePosix(text: string): string {
  const escaped = text.replace(SPECIAL, (run) =>
    /^['\\]$/.test(run) ? `'\\${run}'` : `'"$(printf '${inOctal(run)}')"'`,
  )
  return `'${escaped}'`
}

/** PowerShell takes curly quotes for quotes too. */
export function quotePowerShell(text: string): string {
  const quoted = `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`
  const spelled = quoted.replace(UNPRINTABLE, (character) => `'+[char]${character.charCodeAt(0)}+'`)
  return spelled === quoted ? quoted : `(${spelled})`
}

const quoteFor = (platform: string): typeof quotePosix => (platform === 'win32' ? quotePowerShell : quotePosix)

/** A session's id as the last word of a command that a message suggests. */
export function idWord(id: string, platform: string): string {
  return /^\w[\w.-]*$/.test(id) ? id : `${id.startsWith('-') ? '-- ' : ''}${quoteFor(platform)(id)}`
}

export function commandLine({ cwd, argv, variables }: Launch, platform: string): string {
  const quote = quoteFor(platform)
  const command = argv.map((word) => (BARE_WORD.test(word) ? word : quote(word))).join(' ')
  if (platform !== 'win32') {
    const settings = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}`)
    const run = [...settings, command].join(' ')
    return cwd ? `cd ${quote(cwd.replace(/\n$/, '\n/'))} && ${run}` : run
  }
  // PowerShell only prints a quoted program, and a variable set in it would stay for the user's next command.
  const run = Object.entries(variables).reduce(
    (inner, [name, value]) =>
      `$was${name}=$env:${name}; $env:${name}=${quote(value)}; try { ${inner} } finally { $env:${name}=$was${name} }`,
    BARE_WORD.test(argv[0] ?? '') ? command : `& ${command}`,
  )
  return cwd ? `Set-Location -LiteralPath ${quote(cwd)}; if ($?) { ${run} }` : run
}

/** Each byte as `printf` takes it. */
export function inOctal(text: string): string {
  return [...new TextEncoder().encode(text)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
}
