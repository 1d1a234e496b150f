import { parseArgs } from 'node:util'
import { UsageError } from '../../model/errors.ts'
import type { Command, Input, Option } from '../../ui/terminal/command.ts'

const HELP: Option = { about: '', short: 'h' }
/** Anything else that starts with a dash is text, such as a pasted `- fix the cart` or `->`. */
const OPTION = /^--$|^--?[A-Za-z][\w-]*(=|$)/

export function parseArguments(
  name: string,
  command: Command,
  args: string[],
): Pick<Input, 'words' | 'has' | 'value' | 'values'> {
  const declared = Object.entries({ ...command.options, help: HELP })
  const spellings = declared.flatMap(([long, { value, alias, short }]) => {
    const type = value ? ('string' as const) : ('boolean' as const)
    return [[long, { type, ...(short && { short }) }] as const, ...(alias ? [[alias, { type }] as const] : [])]
  })
  // Not strict, so that the messages can be ours.
  const { tokens } = parseArgs({
    args: args.map((arg) => (arg.startsWith('-') && !OPTION.test(arg) ? 'text' : arg)),
    options: Object.fromEntries(spellings),
    strict: false,
    tokens: true,
  })

  const given = new Map<string, string[]>()
  const words = tokens.flatMap(({ kind, index }) => (kind === 'positional' ? (args[index] ?? []) : []))
  for (const token of tokens) {
    if (token.kind !== 'option') continue
    const [long, option] = declared.find(([long, { alias }]) => token.name === long || token.name === alias) ?? []
    if (!long || !option) {
      const hint = /query|ref/.test(command.takes ?? '') ? ' To search for it, put -- before it.' : ''
      throw new UsageError(
        `${name} has no option ${args[token.index]}. It has ${declared.map(([each]) => `--${each}`).join(', ')}.${hint}`,
      )
    }
    const value = token.inlineValue === false ? args[token.index + 1] : token.value
    const isMissing = value === undefined || (!token.inlineValue && value.startsWith('--'))
    if (option.value && isMissing) throw new UsageError(`${token.rawName} needs a value: ${option.about}`)
    if (!option.value && value !== undefined) throw new UsageError(`${token.rawName} takes no value`)
    given.set(long, (given.get(long) ?? []).concat(value ?? []))
  }
  if (!given.has('help')) checkCount(name, command.takes ?? '', words)
  const values = (option: string): string[] => given.get(option) ?? []
  return { words, has: (option) => given.has(option), value: (option) => values(option).at(-1), values }
}

function checkCount(name: string, takes: string, words: string[]): void {
  const slots = takes.split(' ').filter(Boolean)
  const usage = `Usage: perch ${name} ${takes}`.trim()
  const missing = slots.find((slot, index) => slot.startsWith('<') && !words[index]?.trim())
  if (missing) throw new UsageError(`${name} needs ${missing}. ${usage}`)
  if (words.length > slots.length && !takes.includes('...'))
    throw new UsageError(`unexpected "${words[slots.length]}". ${usage}`)
}
