// What the user chose with the mouse. It is apart from the config, which is theirs to write.
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Perch } from '../../engine/perch.ts'
import { number } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { Point } from './protocol.ts'

export interface Choices {
  place: Point | undefined
  /** Undefined until the menu is used, and the config decides. */
  showsCat: boolean | undefined
}

const fileOf = ({ store }: Perch): string => join(store.folder, 'desktop.json')

export function readChoices(perch: Perch): Choices {
  const saved = readObject(fileOf(perch))
  const [x, y] = [number(saved?.x), number(saved?.y)]
  return {
    place: x === undefined || y === undefined ? undefined : { x, y },
    showsCat: typeof saved?.showsCat === 'boolean' ? saved.showsCat : undefined,
  }
}

export function saveChoices(perch: Perch, change: Partial<Choices>): void {
  const { place, showsCat } = { ...readChoices(perch), ...change }
  writeFileAtomic.sync(fileOf(perch), JSON.stringify({ ...place, showsCat }), { mode: 0o600, fsync: false })
}

export function showsCat(perch: Perch): boolean {
  return readChoices(perch).showsCat ?? perch.config.desktop.cat
}
