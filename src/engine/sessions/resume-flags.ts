// The flags that make a resumed session run as it did, and what it had and does not get back.
import type { Client } from '../../clients/client.ts'
import { asStarted, type ClientOptions, type Flag } from '../../clients/options.ts'
import type { Options } from '../../model/options.ts'
import { isAbsolutePath, isWindowsPath } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import type { Side } from '../../system/wsl/side.ts'
import { lastRun, type SessionRow } from '../store/sessions.ts'

export interface Flags {
  /** Each flag with its value. */
  given: string[][]
  /** What would turn off or loosen permission checks. */
  withheld: Options
  /** The files and folders that no longer exist, each after its flag. */
  gone: string[][]
  /** The flags whose values were not kept, or cannot be passed on safely, and which restrict nothing. */
  dropped: string[]
  /** The flags that the client will act on though they are not given. */
  returning: Flag[]
  /** Of all that is not given, what may have restricted its last run. */
  lifted: Options
  /** The same of earlier runs, which it has since gone on without. */
  liftedBefore: Options
  /** Of those that are given, the ones that loosen permission checks. */
  loosening: Options
  /** The modes that it will be in which skip prompts. Reads the client's settings. */
  looseModes(): string[]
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

export function resumeFlags(row: SessionRow, client: Client, env: Environment, mayLoosen: boolean, side?: Side): Flags {
  const result: Flags = {
    ...{ given: [], withheld: {}, gone: [], dropped: [], returning: [] },
    ...{ lifted: {}, liftedBefore: {}, loosening: {}, looseModes: () => [] },
  }
  const { options: known } = client
  if (!known) return result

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

  // A stopped distribution cannot be asked, and its client will say what is missing.
  const isGone = (path: string): boolean =>
    (side?.state() ?? 'running') === 'running' && !statOf(side?.here(path) ?? path)
  const given: Options = {}
  if (!mayLoosen) Object.assign(result.withheld, earlier)
  for (const [name, flag] of Object.entries(known.flags)) {
    const values = chosen[name]
    if (values === undefined || (flag.takes && values?.length === 0)) continue
    const canPass = (value: string): boolean =>
      isValue(flag, value) && !(env.platform === 'win32' && UNSAFE_ON_WINDOWS.test(value))
    const loosens = flag.loosens || values?.some((value) => flag.safe?.includes(value) === false)
    const filesGone = run?.files?.options[name]?.filter(isGone) ?? []
    if (flag.returns) result.returning.push(flag)
    else if (!values?.every(canPass)) {
      if (flag.restricts) result.lifted[name] = null
      else result.dropped.push(flag.names[0] ?? name)
    } else if (filesGone.length > 0) {
      result.gone.push(...spelled(flag, filesGone))
      result.lifted[name] = values
    } else if (loosens && !mayLoosen) {
      result.withheld[name] = values
      if (flag.instead) given[name] = [flag.instead]
      // A loose mode restricts nothing, but one policy file can do both.
      if (flag.restricts && flag.loosens) result.lifted[name] = values
    } else {
      const gone = flag.takes === 'path' ? [...new Set(values)].filter(isGone) : []
      if (gone.length > 0) result.gone.push(...spelled(flag, gone))
      if (gone.length > 0 && flag.restricts) result.lifted[name] = gone
      const left = [...new Set(values)].filter((value) => !gone.includes(value))
      if (left.length > 0 || !flag.takes) given[name] = left
      if (loosens && name in given) result.loosening[name] = left
    }
  }
  result.given = allSpelled(known, given)
  result.liftedBefore = notAmong(run?.lifted?.options ?? {}, given)
  result.looseModes = () => known.looseModes?.(session, given) ?? []
  return result
}

export const liftsLimits = ({ lifted }: Flags): boolean => Object.keys(lifted).length > 0

/** What `others` lacks of `options`. Any value stands for one that was not kept. */
export function notAmong(options: Options, others: Options): Options {
  const isAmong = ([name, values]: [string, string[] | null]): boolean =>
    name in others && (values ?? []).every((value) => others[name]?.includes(value))
  return Object.fromEntries(Object.entries(options).filter((entry) => !isAmong(entry)))
}

/** One whose value was not kept is its flag alone. */
export function allSpelled({ flags }: ClientOptions, options: Options): string[][] {
  return Object.entries(flags).flatMap(([name, flag]) => {
    const values = options[name]
    return values === undefined ? [] : values ? spelled(flag, values) : [flag.names.slice(0, 1)]
  })
}

/** The flag once for each value. */
function spelled({ names: [first = ''], takes }: Flag, values: string[]): string[][] {
  const [name = '', key = ''] = first.split(' ')
  // Windows PowerShell drops an empty argument, and lets a last backslash escape the quote that it puts after a space.
  const trimmed = (value: string): string => (isWindowsPath(value) ? value.replace(/(?<= .*)\\+$/, '') : value)
  return takes ? values.map((value) => (key + value ? [name, key + trimmed(value)] : [`${name}=`])) : [[name]]
}
