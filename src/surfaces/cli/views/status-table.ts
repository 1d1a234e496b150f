// What `status` prints.
import type { Status } from '../../../engine/api.ts'
import { clientWithLabel, countByGroup, STATUS_GROUPS } from '../../../model/session.ts'
import { stateLabel, stateNotes } from '../../../model/state-words.ts'
import { inertLine } from '../../../model/text.ts'
import { duration } from '../../../model/time.ts'
import { fitted, padded, widthOf } from '../../../ui/terminal/columns.ts'
import { type Palette, statePaint } from '../../../ui/terminal/palette.ts'

const MAX_PROJECT_COLUMNS = 24

export interface Layout {
  palette: Palette
  width: number
  why: boolean
}

export function statusTable({ sessions, counts }: Status, now: number, { palette, width, why }: Layout): string[] {
  const { dim, cyan, magenta } = palette
  if (sessions.length === 0) return ['No open sessions. `perch find` lists past ones.']
  const rows = sessions.map((session) => [
    stateLabel(session),
    duration(now - session.since),
    inertLine(clientWithLabel(session)),
    fitted(inertLine(session.project ?? '-'), MAX_PROJECT_COLUMNS),
  ])
  const widths = [0, 1, 2, 3].map((column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ''))))
  const room = Math.max(10, width - widths.reduce((sum, each) => sum + each + 2, 0))

  const lines = sessions.flatMap((session, index) => {
    const cellPaints = [statePaint(session, palette), dim, magenta, cyan]
    const cells = cellPaints.map((paint, column) => paint(padded(rows[index]?.[column] ?? '', widths[column] ?? 0)))
    const title = session.title ? fitted(inertLine(session.title), room) : dim(fitted('(no prompt yet)', room))
    const reasons = session.evidence.map(({ source, says, unsure }) => `${source}: ${says}${unsure ? ' (unsure)' : ''}`)
    const below = (text: string): string => fitted(`↳ ${inertLine(text)}`, width - 2)
    return [
      [...cells, title].join('  '),
      ...(session.asks ? [`  ${dim(below(session.asks))}`] : []),
      ...stateNotes(session, now).map((note) => `  ${statePaint(session, palette)(below(note))}`),
      ...(why ? [`id=${session.id}`, ...reasons].map((line) => `    ${dim(inertLine(line))}`) : []),
    ]
  })
  const totals = Object.keys(counts).flatMap((client) => {
    const tally = countByGroup(sessions.filter((each) => each.client === client))
    const parts = STATUS_GROUPS.filter((group) => tally[group] > 0).map((group) => `${tally[group]} ${group}`)
    return parts.length > 0 ? `${magenta(client)}: ${parts.join(', ')}` : []
  })
  return [...lines, '', ...totals]
}
