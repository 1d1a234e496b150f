// Says in words what a resumed session gets back, and what it does not.
import { clientNamed } from '../../engine/ingest/roots.ts'
import { allSpelled, type Flags } from '../../engine/sessions/resume-flags.ts'
import type { Options } from '../../model/options.ts'
import { inertLine } from '../../model/text.ts'

const joined = (flags: string[][]): string => flags.flat().join(' ')

/** Empty when it is given none. */
export const givenText = ({ given }: Flags): string => inertLine(joined(given))

export function notesOn(flags: Flags, name: string): string[] {
  const { withheld, gone, dropped, returning, lifted, liftedBefore, loosening } = flags
  const { label, options: known = { flags: {} } } = clientNamed(name) ?? {}
  const textOf = (options: Options): string =>
    [...new Set(allSpelled(known, options).map((f) => f.join(' ')))].join(' ')
  const [loose, limits, earlier] = [withheld, lifted, liftedBefore].map(textOf)
  const modes = flags.looseModes()
  const isNoMode = ([option]: [string, unknown]): boolean => modes.length === 0 || !known.flags[option]?.safe
  const loosened = textOf(Object.fromEntries(Object.entries(loosening).filter(isNoMode)))
  const isPartly = (flag: string): boolean => flags.given.some(([first]) => first === flag)
  return [
    limits && `it may come back less restricted: it had ${limits}, which is not given back in full`,
    earlier && `it may be less restricted than it began: it once had ${earlier}, which was not given back in full`,
    loose && `it had ${loose}, which loosens permission checks and is not given back without --same-permissions`,
    modes.length > 0 && `it comes back in ${modes.join(' and ')}, so some or all permission prompts are skipped`,
    loosened && `it comes back with ${loosened}, which loosens permission checks`,
    ...returning.map(({ names, returns }) => `it had ${names[0]}, which ${label} brings back by itself: ${returns}`),
    ...gone.map(([flag, path]) => `${path} is gone, so it is left out of ${flag}`),
    dropped.length > 0 &&
      `it had ${dropped.map((flag) => (isPartly(flag) ? `more in ${flag}` : flag)).join(' and ')}, with a value that perch does not pass on`,
  ].flatMap((note) => (note ? inertLine(note) : []))
}
