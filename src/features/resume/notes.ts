// Says in words what a resumed session gets back, and what it does not.
import { clientNamed } from '../../engine/ingest/roots.ts'
import { type Flags, spelled } from '../../engine/sessions/resume-flags.ts'
import { inertLine } from '../../model/text.ts'

const joined = (flags: string[][]): string => flags.flat().join(' ')

/** Empty when it is given none. */
export const givenText = ({ given }: Flags): string => inertLine(joined(given))

export function notesOn({ withheld, gone, dropped, returning }: Flags, name: string): string[] {
  const { label, options } = clientNamed(name) ?? {}
  const loose = Object.entries(options?.flags ?? {}).flatMap(([option, flag]) => {
    const values = withheld[option]
    return values ? spelled(flag, values) : []
  })
  return [
    loose.length > 0 &&
      `it had ${joined(loose)}, which loosens permission checks and is not given back without --same-permissions`,
    ...returning.map(({ names, returns }) => `it had ${names[0]}, which ${label} brings back by itself: ${returns}`),
    ...gone.map(([flag, path]) => `${path} is gone, so it is left out of ${flag}`),
    dropped.length > 0 && `it had ${dropped.join(' and ')}, with a value that perch does not pass on`,
  ].flatMap((note) => (note ? inertLine(note) : []))
}
