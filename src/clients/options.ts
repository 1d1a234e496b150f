// What an adapter says about its client's flags, so that a resumed session runs as it did. See docs/resume.md.
import type { Options } from '../model/options.ts'
import type { Environment } from '../system/environment.ts'

export interface ClientOptions {
  /** By the option's name. No other flag is ever given back. */
  flags: Record<string, Flag>
  /** Flags that stand for values of those options, such as `--yolo`. */
  shorthands?: Record<string, Options>
  /** Words that may stand among the flags and say nothing about how it runs, each with any value that follows it. */
  skips?: RegExp
  /** What to give the client. By default, the options that it was started with, as they stood last. */
  choose?(session: SessionOptions): Options
  /** The modes that skip prompts which it will be in, by its records or its settings, once it has been `given` these. */
  looseModes?(session: SessionOptions, given: Options): string[]
}

export interface Flag {
  /** The first is the one that perch writes. `-c key=` names one setting of a flag that takes many. */
  names: string[]
  /** Nothing, for a switch. `text` may hold a prompt or a secret, so only its presence is noted. */
  takes?: 'word' | 'rule' | 'path' | 'text'
  /** How it takes several values: by being given again, or also as the words that follow it. Else the last counts. */
  many?: 'repeated' | 'following'
  /** One word may hold several values, with commas between. */
  commas?: boolean
  /** For a value that is not kept whole: the other options that stand for it. Undefined for any other value. */
  split?(value: string): Options | undefined
  /** Where the file may be that its value names. */
  files?(value: string, session: { root: string; cwd: string | null }): string[]
  /** It may limit what the session can do, so a session that does not get it back is not started unasked. */
  restricts?: true
  /** It turns off or loosens permission checks or the sandbox. */
  loosens?: true
  /** It does so with any value but these. */
  safe?: string[]
  /** The value to give in place of one that loosens, which the client might bring back by itself. */
  instead?: string
  /** The client brings it back by itself, and no flag stops that. This tells the user how to. */
  returns?: string
}

export interface SessionOptions {
  /** From the command line of its last run, if perch saw that. */
  started: Options
  /** Those and what its records say, by whichever is later. */
  latest: Options
  cwd: string | null
  root: string
  headless: boolean
  /** The user has asked for what loosens permission checks too. */
  mayLoosen: boolean
  env: Environment
}

export function asStarted({ started, latest }: Pick<SessionOptions, 'started' | 'latest'>): Options {
  const options = Object.fromEntries(Object.keys(started).map((name) => [name, latest[name] ?? null]))
  const [[named], [model = '']] = [started.model ?? [], latest.model ?? []]
  return named && standsFor(named, model) ? { ...options, model: [named] } : options
}

/** Records have a model's full name. The user's may say more, such as the size of the context, or that it varies. */
function standsFor(named: string, model: string): boolean {
  const name = named.replace(/\[.*/, '')
  if (/^(?:auto|default|best|opusplan)/.test(name)) return true
  if (!/\d/.test(name)) return model.includes(name)
  // A provider's name for a model has more on both sides, such as a region and a version.
  const plain = model.replace(/-(?:\d{8}|customtools)$/, '')
  return name === plain || name === model || name.includes(`.${model}`)
}
