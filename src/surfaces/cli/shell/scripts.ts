// For each shell: completions, and a `perch` function that changes to the folder which the picker leaves in a file.

import { CLIENTS } from '../../../clients/index.ts'
import { UsageError } from '../../../model/errors.ts'
import { lastName } from '../../../model/paths.ts'
import type { OpenSession } from '../../../model/session.ts'
import { quotePosix, quotePowerShell } from '../../../model/shell.ts'
import { checkoutName } from '../../../model/state-words.ts'
import type { Command, Input } from '../../../ui/terminal/command.ts'
import { print } from '../../../ui/terminal/output.ts'
import type { Offer, Rule, Word } from './rules.ts'
import { rulesOf } from './rules.ts'

const SESSIONS_FOR_BRANCHES = 500

type Spelling = Record<Exclude<Offer, Word[]>, string> & { words(words: Word[]): string }

function cases(rules: Rule[], spelling: Spelling, arm: (patterns: string[], body: string) => string): string {
  const bodyOf = (offer: Offer): string => (typeof offer === 'string' ? spelling[offer] : spelling.words(offer))
  return rules.map(({ patterns, offer }) => `    ${arm(patterns, bodyOf(offer))}`).join('\n')
}

const posixArm = (patterns: string[], body: string): string => `${patterns.join('|')}) ${body} ;;`

// `function`, so that an alias named perch is not expanded here.
const POSIX_WRAPPER = `function perch {
  case "$*" in
    ''|--all) ;;
    *) command perch "$@"; return ;;
  esac
  local file code=0
  file=$(mktemp) || return
  PERCH_CD_FILE=$file command perch "$@" || code=$?
  if [ -s "$file" ]; then cd -- "$(<"$file")" || code=$?; fi
  command rm -f -- "$file"
  return $code
}`

function bash(rules: Rule[]): string {
  const spelling: Spelling = {
    files: 'compopt -o default 2>/dev/null',
    folders: 'compopt -o dirnames 2>/dev/null',
    refs: 'words=$(command perch shell bash --refs 2>/dev/null)',
    branches: 'words=$(command perch shell bash --branches 2>/dev/null)',
    words: (words) => `words=${quotePosix(words.map(([word]) => word).join(' '))}`,
  }
  return `${POSIX_WRAPPER}

_perch() {
  local command= words= word
  if [ "$COMP_CWORD" -gt 1 ]; then command=\${COMP_WORDS[1]}; fi
  case "$command:$3:$2" in
${cases(rules, spelling, posixArm)}
  esac
  COMPREPLY=()
  for word in $words; do
    if [[ $word == "$2"* ]]; then COMPREPLY+=("$word"); fi
  done
}
complete -F _perch perch`
}

function zsh(rules: Rule[]): string {
  const spelling: Spelling = {
    files: '_files',
    folders: '_files -/',
    refs: 'offers=($(command perch shell zsh --refs 2>/dev/null))',
    branches: 'offers=($(command perch shell zsh --branches 2>/dev/null))',
    words: (words) =>
      `offers=(${words.map(([word, about]) => quotePosix(about ? `${word}:${about}` : word)).join(' ')})`,
  }
  return `${POSIX_WRAPPER}

_perch() {
  local command=
  local -a offers
  if (( CURRENT > 2 )); then command=$words[2]; fi
  case "\${command}:\${words[CURRENT-1]}:\${words[CURRENT]}" in
${cases(rules, spelling, posixArm)}
  esac
  if (( $#offers )); then _describe perch offers; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
compdef _perch perch`
}

function fish(rules: Rule[]): string {
  const spelling: Spelling = {
    files: '__fish_complete_path "$current"',
    folders: '__fish_complete_directories "$current"',
    refs: 'command perch shell fish --refs 2>/dev/null',
    branches: 'command perch shell fish --branches 2>/dev/null',
    words: (words) => (words.length > 0 ? `printf '%s\\t%s\\n' ${words.flat().map(quotePosix).join(' ')}` : 'true'),
  }
  return `function perch
  if not contains -- "$argv" '' --all
    command perch $argv
    return
  end
  set -l file (mktemp); or return
  PERCH_CD_FILE=$file command perch $argv
  set -l code $status
  if test -s $file
    cd (string collect <$file); or set code $status
  end
  command rm -f -- $file
  return $code
end

function __perch_offers
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  switch "$words[2]:$words[-1]:$current"
${cases(rules, spelling, (patterns, body) => `case ${patterns.map(quotePosix).join(' ')}; ${body}`)}
  end
end
complete -c perch -e
complete -c perch -f -a '(__perch_offers)'`
}

function powershell(rules: Rule[]): string {
  const asked = (what: string): string =>
    `@(perch shell powershell --${what} 2>$null | ForEach-Object { [uri]::UnescapeDataString($_) })`
  // With nothing offered, PowerShell completes paths.
  const spelling: Spelling = {
    files: '@()',
    folders: '@()',
    refs: asked('refs'),
    branches: asked('branches'),
    words: (words) => `@(${words.map(([word]) => quotePowerShell(word)).join(', ')})`,
  }
  const arm = (patterns: string[], body: string): string =>
    patterns.map((pattern) => `${quotePowerShell(pattern)} { ${body}; break }`).join(' ')
  return `function global:perch {
  $program = Get-Command perch -CommandType Application, ExternalScript | Select-Object -First 1
  if ($MyInvocation.ExpectingInput) { $input | & $program @args; return }
  if ("$args" -notin '', '--all') { & $program @args; return }
  $file = $env:PERCH_CD_FILE = [IO.Path]::GetTempFileName()
  try {
    & $program @args
    $folder = [IO.File]::ReadAllText($file)
    if ($folder) { Set-Location -LiteralPath $folder }
  } finally {
    Remove-Item -LiteralPath $file, Env:PERCH_CD_FILE
  }
}

Register-ArgumentCompleter -Native -CommandName perch -ScriptBlock {
  param($current, $line, $cursor)
  $words = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $offers = switch -Wildcard ("$($words[1]):$($words[-1]):$current") {
${cases(rules, spelling, arm)}
  }
  $offers | Where-Object { $_ -and $_.StartsWith($current) }
}`
}

const SCRIPTS = new Map(Object.entries({ bash, zsh, fish, powershell }))

/** Not a name that would need quotes, since bash puts an offer on the line as it is. */
function offered(names: (string | null)[]): string[] {
  return [...new Set(names.flatMap((name) => name?.match(/^[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u) ?? []))].sort()
}

function refsOf(open: OpenSession[]): string[] {
  return offered(open.flatMap((each) => [checkoutName(each), each.worktree ? lastName(each.worktree) : each.project]))
}

/** From the index as it is, since Tab must not wait for a history to be read. */
async function branchesOf(sessions: Input['sessions']): Promise<string[]> {
  const { sessions: open } = await sessions.status()
  const { found } = await sessions.search({ limit: SESSIONS_FOR_BRANCHES, cached: true })
  const names = [
    ...open.flatMap(({ branch, currentBranch }) => [branch, currentBranch]),
    ...found.map(({ branch }) => branch),
  ]
  return offered(names.filter((name) => name !== 'HEAD'))
}

export async function printScript(
  { words: [shell = ''], has, sessions }: Input,
  commands: Record<string, Command>,
  bare: Command,
): Promise<undefined> {
  const script = SCRIPTS.get(shell)
  if (!script) throw new UsageError(`there is no script for "${shell}". Use ${[...SCRIPTS.keys()].join(', ')}`)
  // On Windows, PowerShell reads a program's output in the console's code page, so it is given only ASCII.
  const offer = (names: string[]): undefined => void print(shell === 'powershell' ? names.map(encodeURI) : names)
  if (has('refs')) return offer(refsOf((await sessions.status()).sessions))
  if (has('branches')) return offer(await branchesOf(sessions))
  const clients = CLIENTS.map(({ name }) => name)
  print([script(rulesOf(commands, bare, clients))])
}
