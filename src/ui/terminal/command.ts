import type { Environment } from '../../system/environment.ts'

export interface Option {
  about: string
  /** What its value is called in the help. An option without one is a switch. */
  value?: string
  /** The values that a shell offers. */
  choices?: string[]
  /** Another name for it. */
  alias?: string
  short?: string
}

/** What the user typed, after the command's name. */
export interface Input {
  env: Environment
  words: string[]
  has(option: string): boolean
  value(option: string): string | undefined
}

/** Gives the exit status, or nothing for 0. */
export type Run = (input: Input) => Promise<number | undefined>

export interface Command {
  about: string
  /** Its arguments as the help shows them: `<needed>`, `[optional]`, `many...`. Their number is checked against this. */
  takes?: string
  options?: Record<string, Option>
  examples: string[]
  /** Run by an agent, which any output or failure could block: it says nothing and exits 0, even when misused. */
  silent?: boolean
  load(): Promise<{ run: Run }>
}
