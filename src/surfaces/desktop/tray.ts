// The tray item. Its width never changes: an item that grows is pushed off a small screen.

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Counts, STATUS_GROUPS, type StatusGroup } from '../../model/session.ts'
import { MARKS } from '../../model/state-words.ts'
import { encodePng } from '../../system/png.ts'
import { iconOf, LARGEST_COUNT } from './icon.ts'
import type { Scene } from './protocol.ts'

const COUNTED = ['working', 'waiting', 'done'] as const
/** As wide as a digit. */
const FIGURE_SPACE = '\u2007'

export function countsInWords(counts: Counts): string {
  return COUNTED.map((standing) => `${counts[standing]} ${standing}`).join(', ')
}

/** Gives a function that writes each icon into `folder` when it is first needed. */
export function trayDrawer(folder: string): (counts: Counts) => Scene['tray'] {
  const written = new Set<string>()
  return (counts) => {
    const standing = STATUS_GROUPS.find((each) => counts[each] > 0) ?? 'idle'
    const count = standing === 'idle' ? 0 : Math.min(counts[standing], LARGEST_COUNT)
    // Panels keep icons by name, so each look has its own.
    const icon = join(folder, `perch-${standing}-${count}.png`)
    if (!written.has(icon)) {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      writeFileSync(icon, encodePng(iconOf(standing, count), 1), { mode: 0o600 })
      written.add(icon)
    }
    const cell = (each: StatusGroup): string => {
      // A mark that is always in view has to show by itself whether anyone waits.
      const mark = each !== 'waiting' ? MARKS[each] : counts.waiting > 0 ? '▲' : '△'
      return mark + String(Math.min(counts[each], 99)).padEnd(2, FIGURE_SPACE)
    }
    return { icon, label: COUNTED.map(cell).join(' '), tooltip: `perch: ${countsInWords(counts)}` }
  }
}
