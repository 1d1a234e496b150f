// The cat's frames as PNG files, for the desktop: the user's own, or ours, which are drawn when first needed.
import { createHash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Perch } from '../../engine/perch.ts'
import { dataFolder, expandPath } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { encodePng } from '../../system/png.ts'
import { glowing, type Picture, SIZE } from './drawing/canvas.ts'
import { drawCat } from './drawing/draw.ts'
import type { Mood } from './energy/mood.ts'
import { type Loop, ownFrames } from './own-frames.ts'

export interface Frames extends Loop {
  /** Why the user's own frames are not the ones shown. */
  problem: string | null
}

const POINTS_A_PIXEL = 3

export function framesFor({ env, config }: Pick<Perch, 'env' | 'config'>, level: number, mood: Mood): Frames {
  const own = config.pet.frames
    ? ownFrames(expandPath({ ...env, cwd: dataFolder(env) }, config.pet.frames), level, mood)
    : null
  if (own && typeof own !== 'string') return { ...own, problem: null }
  const folder = join(dataFolder(env), 'cat')
  const frames = drawCat(level, mood).map(({ picture, ms }) => ({ path: fileOf(folder, glowing(picture)), ms }))
  return { frames, width: SIZE * POINTS_A_PIXEL, height: SIZE * POINTS_A_PIXEL, problem: own }
}

/** Named for its content, so that no upgrade shows an old drawing. */
function fileOf(folder: string, picture: Picture): string {
  const path = join(folder, `${createHash('sha256').update(picture.join()).digest('hex').slice(0, 16)}.png`)
  if (statOf(path)?.size) return path
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeFileAtomic.sync(path, encodePng(picture, POINTS_A_PIXEL * 2), { mode: 0o600, fsync: false })
  return path
}
