// Every feature. Their commands come in this order in the help.
import type { Extension } from '../engine/extension.ts'
import { blame } from './blame/index.ts'
import { board } from './board/index.ts'
import { cards } from './cards/index.ts'
import { doctor } from './doctor/index.ts'
import type { Feature } from './feature.ts'
import { notify } from './notify/index.ts'
import { pet } from './pet/index.ts'
import { resume } from './resume/index.ts'
import { review } from './review/index.ts'

export const FEATURES: readonly Feature[] = [review, resume, blame, cards, board, notify, pet, doctor]

export async function loadExtensions(): Promise<Extension[]> {
  const modules = [import('../ui/desktop.ts'), ...FEATURES.flatMap((feature) => feature.extension?.() ?? [])]
  return (await Promise.all(modules)).map(({ extension }) => extension)
}
