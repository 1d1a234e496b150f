import type { Command } from '../../../ui/terminal/command.ts'
import { columns, paletteFor } from '../../../ui/terminal/output.ts'
import { COMMANDS } from '../commands.ts'

export function generalHelp(): string[] {
  const { bold } = paletteFor()
  return [
    `${bold('perch')} shows which of your coding agents need you, and finds any past session.`,
    '',
    `${bold('Usage:')} perch [command] [options]`,
    '',
    bold('Commands:'),
    ...table(Object.entries(COMMANDS).map(([name, { about }]) => [name, about])),
    '',
    bold('Examples:'),
    ...table([
      ['perch', 'pick a session: type to search, Enter to go back to it'],
      ['perch --since monday', 'the same, narrowed; also --until, --branch and --without'],
      ['perch status', 'who is waiting, done or working?'],
      ['perch find checkout rounding', 'where is that session?'],
      ['perch resume 1', 'go back to the first result'],
    ]),
    '',
    'perch <command> --help lists its options. perch --version prints the version.',
  ]
}

const REF = 'A ref is a number, an id or its start, a branch, a worktree, or words.'

export function commandHelp(name: string, { about, takes, options = {}, examples }: Command): string[] {
  const { bold } = paletteFor()
  const rows = Object.entries(options).map(([long, { about, value, alias, short }]): [string, string] => [
    [short && `-${short}`, `--${long}`, alias && `--${alias}`].filter(Boolean).join(', ') + (value ? ` ${value}` : ''),
    about,
  ])
  return [
    [bold('Usage:'), 'perch', name, takes, rows.length > 0 && '[options]'].filter(Boolean).join(' '),
    '',
    `${about.charAt(0).toUpperCase()}${about.slice(1)}.`,
    ...(takes?.includes('ref') ? [REF] : []),
    ...(rows.length > 0 ? ['', bold('Options:'), ...table(rows)] : []),
    '',
    bold('Examples:'),
    ...examples.map((example) => `  ${example}`),
  ]
}

function table(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length))
  const room = Math.max(30, Math.min(columns(), 200) - width - 4)
  const line = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')
  return rows.flatMap(([left, right]) =>
    (right.match(line) ?? ['']).map((part, index) => `  ${(index ? '' : left).padEnd(width)}  ${part}`),
  )
}
