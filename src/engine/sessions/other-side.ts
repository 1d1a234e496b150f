// Which side of WSL a stored session ran on.
import type { OtherSide } from '../../model/wsl.ts'
import type { Side } from '../../system/wsl/side.ts'
import type { Perch } from '../perch.ts'
import type { SessionRow } from '../store/sessions.ts'

/** With its folder as that side spells it. Undefined for one of this side, or of a distribution that was removed. */
export function sideOfRow(
  { sides = [], roots }: Pick<Perch, 'sides' | 'roots'>,
  { client, cwd, root, otherSide }: SessionRow,
): { side: Side; cwd: string | null } | undefined {
  if (sides.length === 0) return undefined
  const recorded: OtherSide | null = JSON.parse(otherSide ?? 'null')
  const named = recorded && sides.find(({ known }) => known.name === recorded.name)
  if (recorded) return named ? { side: named, cwd: recorded.cwd } : undefined
  // A client of this side may have been pointed to the other's folder, and its session then has a folder of this side.
  const side = roots.find((each) => each.path === root && each.client.name === client)?.side
  return side && (cwd === null || side.here(cwd) !== cwd) ? { side, cwd } : undefined
}
