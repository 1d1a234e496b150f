// What Tab offers, worked out from the table of commands, in a form that any shell can match.
import type { Command } from '../../../ui/terminal/command.ts'

export type Word = [word: string, about: string]
export type Offer = Word[] | 'files' | 'folders' | 'refs' | 'branches'

/** The first rule whose pattern fits `COMMAND:PREVIOUS WORD:WORD BEING TYPED` applies. `*` stands for anything. */
export interface Rule {
  patterns: string[]
  offer: Offer
}

const plain = (words: string[]): Word[] => words.map((word) => [word, ''])

export function rulesOf(commands: Record<string, Command>, bare: Command, clients: string[]): Rule[] {
  /** By what the help calls the value, as `dir` or `on|off`. */
  function offerFor(name: string): Offer {
    if (/^client/.test(name)) return plain(clients)
    if (/^file/.test(name)) return 'files'
    if (/^(dir|folder|project)/.test(name)) return 'folders'
    if (name === 'ref') return 'refs'
    if (name === 'branch') return 'branches'
    return name.includes('|') ? plain(name.split('|')) : []
  }

  function rulesFor(name: string, command: Command): Rule[] {
    const [first, second] = (command.takes?.match(/[a-z|]+/g) ?? []).map(offerFor)
    const values = Object.entries(command.options ?? {})
      .filter(([, { value }]) => value)
      .map(([long, { alias, short, choices, value = '' }]) => ({
        patterns: [`--${long}`, alias && `--${alias}`, short && `-${short}`].flatMap((flag) =>
          flag ? `${name}:${flag}:*` : [],
        ),
        offer: choices ? plain(choices) : offerFor(long === 'client' ? long : value.toLowerCase()),
      }))
    return [
      ...values,
      { patterns: [`${name}:*:-*`], offer: flagsOf(command) },
      ...(first?.length ? [{ patterns: [`${name}:${name}:*`, `${name}:-*`], offer: first }] : []),
      ...later(name, second ?? (typeof first === 'string' ? first : [])),
    ]
  }

  const names = Object.entries(commands).map(([name, { about }]): Word => [name, about])
  return [
    { patterns: [':*:-*'], offer: [...flagsOf(bare), ['--version', 'print the version']] },
    { patterns: [':*', 'help:help:*'], offer: names },
    ...Object.entries(commands).flatMap(([name, command]) => rulesFor(name, command)),
  ]
}

const later = (name: string, offer: Offer): Rule[] => (offer.length > 0 ? [{ patterns: [`${name}:*`], offer }] : [])

function flagsOf({ options = {} }: Command): Word[] {
  return [...Object.entries(options).map(([long, { about }]): Word => [`--${long}`, about]), ['--help', 'explain it']]
}
