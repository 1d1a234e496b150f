// The cat's frames as PNG files, for the desktop: the user's own, or ours, which are drawn when first needed.
import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Perch } from '../../engine/perch.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { dataFolder, expandPath } from '../../system/environment.ts'
import { isMissing, statOf } from '../../system/files.ts'
import { encodePng, pngSize } from '../../system/png.ts'
import { glowing, type Picture, SIZE } from './drawing/canvas.ts'
import { drawCat } from './drawing/draw.ts'
import { MOODS, type Mood } from './pet.ts'

interface Loop {
  /** With reduced motion, show the first. */
  frames: { path: string; ms: number }[]
  /** In points. The files have twice as many pixels, for dense screens. */
  width: number
  height: number
}

export interface Frames extends Loop {
  /** Why the user's own frames are not the ones shown. */
  problem: string | null
}

const POINTS_PER_PIXEL = 3
/** Of the user's own frames. docs/pet.md says how they are named. */
const NAME = new RegExp(`^(?:level[-_ ]?(\\d+)[-_ ])?(${MOODS.join('|')})(?:[-_ ]?(\\d+))?\\.png$`, 'i')
const FRAME_MS = 400
const LIMITS = { frames: 256, frameBytes: 1024 * 1024, framePixels: 1024 }

export function framesFor({ env, config }: Pick<Perch, 'env' | 'config'>, level: number, mood: Mood): Frames {
  const own = config.pet.frames
    ? ownFrames(expandPath({ ...env, cwd: dataFolder(env) }, config.pet.frames), level, mood)
    : null
  if (own && typeof own !== 'string') return { ...own, problem: null }
  const folder = join(dataFolder(env), 'cat')
  const frames = drawCat(level, mood).map(({ picture, ms }) => ({ path: fileOf(folder, glowing(picture)), ms }))
  return { frames, width: SIZE * POINTS_PER_PIXEL, height: SIZE * POINTS_PER_PIXEL, problem: own }
}

/** Named for its content, so that no upgrade shows an old drawing. */
function fileOf(folder: string, picture: Picture): string {
  const path = join(folder, `${createHash('sha256').update(picture.join()).digest('hex').slice(0, 16)}.png`)
  if (statOf(path)?.size) return path
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeFileAtomic.sync(path, encodePng(picture, POINTS_PER_PIXEL * 2), { mode: 0o600, fsync: false })
  return path
}

/** The user's own frames, or a sentence that says what is wrong with their folder. */
function ownFrames(folder: string, level: number, mood: Mood): Loop | string {
  try {
    const { files, width, height } = readFolder(folder)
    const reached = files.filter((file) => file.level <= level)
    const ofMood = reached.filter((file) => file.mood === mood.toLowerCase())
    const usable = ofMood.length > 0 ? ofMood : reached.filter((file) => file.mood === 'idle')
    const highest = Math.max(...usable.map((file) => file.level))
    const frames = usable.filter((file) => file.level === highest).sort((a, b) => a.order - b.order)
    return { frames: frames.map(({ path }) => ({ path, ms: FRAME_MS })), width, height }
  } catch (error) {
    return `cannot use the frames in ${folder}: ${isMissing(error) ? 'there is no such folder' : messageOf(error)}`
  }
}

/** Checks every file, so that a fault shows now and not at some later level. */
function readFolder(folder: string) {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.png$/i.test(name))
  if (names.length > LIMITS.frames) throw new Failure(`it has more than ${LIMITS.frames} frames`)
  const files = names.sort().map((name) => {
    const [, level = 1, mood, order = 0] = NAME.exec(name) ?? []
    if (!mood)
      throw new Failure(`${name} is not named like idle.png or level2-working-1.png. Moods: ${MOODS.join(', ')}`)
    const path = join(folder, name)
    return { name, path, level: Number(level), mood: mood.toLowerCase(), order: Number(order), ...sizeOf(path, name) }
  })
  const idle = files.find(({ mood, level }) => mood === 'idle' && level <= 1)
  if (!idle) throw new Failure('it has no idle.png')
  const odd = files.find(({ width, height }) => width !== idle.width || height !== idle.height)
  if (odd)
    throw new Failure(`${odd.name} is ${odd.width}×${odd.height}, but ${idle.name} is ${idle.width}×${idle.height}`)
  return { files, width: Math.ceil(idle.width / 2), height: Math.ceil(idle.height / 2) }
}

function sizeOf(path: string, name: string): { width: number; height: number } {
  const stats = statOf(path)
  if (stats && stats.size > LIMITS.frameBytes) throw new Failure(`${name} is larger than ${LIMITS.frameBytes} bytes`)
  const size = stats?.isFile() && pngSize(readFileSync(path))
  if (!size) throw new Failure(`${name} is not a PNG picture`)
  if (Math.max(size.width, size.height) <= LIMITS.framePixels) return size
  throw new Failure(`${name} is more than ${LIMITS.framePixels} pixels a side`)
}
