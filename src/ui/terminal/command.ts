import type { SessionApi } from '../../engine/api.ts'
import type { Engine, EngineOptions } from '../../engine/engine.ts'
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
  /** The last one, if it was repeated. */
  value(option: string): string | undefined
  values(option: string): string[]
  /** The daemon's where one is up, and otherwise this process's. Warnings and progress go to stderr by themselves. */
  sessions: SessionApi
  /** The engine in this process, for a feature that reads the store. With `options`, a new one, perhaps for another home. */
  engine(options?: EngineOptions, env?: Environment): Promise<Engine>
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

export const JSON_OPTION: Option = { about: 'print JSON' }
