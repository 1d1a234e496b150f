// The flags that make a resumed session run as it did, and what it had and does not get back.
import type { Client } from '../../clients/client.ts'
import { asStarted, type Flag } from '../../clients/options.ts'
import type { Options } from '../../model/options.ts'
import { isAbsolutePath } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { lastRun, type SessionRow } from '../store/sessions.ts'

export interface Flags {
  /** Each flag with its value. */
  given: string[][]
  /** What would turn off or loosen permission checks. */
  withheld: Options
  /** The files and folders that no longer exist, each after its flag. */
  gone: string[][]
  /** The flags whose values were not kept, or cannot be passed on safely. */
  dropped: string[]
  /** The flags that the client will act on though they are not given. */
  returning: Flag[]
}

const WORD = /^\w[\w.,:/@+[\]-]*$/
// biome-ignore lint/suspicious/noControlCharactersInRegex: no rule or path that was typed has one
const CONTROL = /[\x00-\x1f\x7f]/
/** Windows PowerShell hands these on as they are, and a client's .cmd file would run what follows them. */
export const UNSAFE_ON_WINDOWS = /["&|<>^%]/

/** No value can pass for a flag. */
export function isValue({ takes, commas }: Flag, value: string): boolean {
  if (CONTROL.test(value) || (commas && value.includes(','))) return false
  if (takes === 'path') return isAbsolutePath(value)
  return takes === 'word' ? WORD.test(value) : takes === 'rule' && !value.startsWith('-')
}

export function resumeFlags(row: SessionRow, client: Client, env: Environment, mayLoosen: boolean): Flags {
  const result: Flags = { given: [], withheld: {}, gone: [], dropped: [], returning: [] }
  const { options: known } = client
  if (!known || (row.options === null && row.run === null)) return result

  const run = lastRun(row)
  const recorded: Options = JSON.parse(row.options ?? '{}').options ?? {}
  const earlier = run?.withheld && run.withheld.at >= row.updatedAt ? run.withheld.options : {}
  const asked = mayLoosen ? earlier : {}
  const started = { ...run?.options, ...asked }
  // Until a run has had a turn, the records are about the one before it.
  const hasGoneOn = row.updatedAt > (run?.startedAt ?? 0)
  const latest = hasGoneOn ? { ...started, ...recorded, ...asked } : { ...recorded, ...started }
  const session = { started, latest, cwd: row.cwd, root: row.root ?? '', headless: row.headless === 1, mayLoosen, env }
  const chosen = (known.choose ?? asStarted)(session)

  if (!mayLoosen) Object.assign(result.withheld, earlier)
  for (const [name, flag] of Object.entries(known.flags)) {
    const values = chosen[name]
    if (values === undefined || (flag.takes && values?.length === 0)) continue
    const canPass = (value: string): boolean =>
      isValue(flag, value) && !(env.platform === 'win32' && UNSAFE_ON_WINDOWS.test(value))
    if (flag.returns) result.returning.push(flag)
    else if (!values?.every(canPass)) result.dropped.push(flag.names[0] ?? name)
    else if (!mayLoosen && (flag.loosens || values.some((value) => flag.safe?.includes(value) === false))) {
      result.withheld[name] = values
      if (flag.instead) result.given.push(...spelled(flag, [flag.instead]))
    } else if (flag.takes === 'path') {
      for (const path of new Set(values)) result[statOf(path) ? 'given' : 'gone'].push(...spelled(flag, [path]))
    } else result.given.push(...spelled(flag, values))
  }
  return result
}

/** The flag once for each value. */
export function spelled({ names: [first = ''], takes }: Flag, values: string[]): string[][] {
  const [name = '', key = ''] = first.split(' ')
  // Windows PowerShell drops an empty argument.
  return takes ? values.map((value) => (key + value ? [name, key + value] : [`${name}=`])) : [[name]]
}
