// The one drawing of the cat, which the desktop, the board and the terminal all show.
import type { Mood } from '../pet.ts'
import * as cat from './body.ts'
import { Canvas, flipped, type Picture } from './canvas.ts'
import { type Garment, type Outfit, outfitOf } from './outfits.ts'
import { CUSHION, KEYBOARD, POSES, type Pose } from './poses.ts'

export function drawCat(level: number, mood: Mood): { picture: Picture; ms: number }[] {
  return POSES[mood].map((pose) => ({ picture: draw(outfitOf(level), pose), ms: pose.ms }))
}

function draw({ colours, garments }: Outfit, pose: Pose): Picture {
  const { body, eyes, beat, nod = 0, jump = 0, props = [], details = [] } = pose
  const canvas = new Canvas(colours)
  const isCurled = body === 'curled'
  const [left, top] = isCurled ? [5, 20] : [9, 11 - jump + nod]
  const hips = 28 - jump
  const dress = (wanted: Garment['layer']): void => {
    for (const each of garments) if (each.layer === wanted) canvas.shape(each.rows, left + each.left, top + each.top)
  }

  canvas.shape(CUSHION, 6, 38)
  if (isCurled) {
    canvas.shape(cat.CURLED, 18, 27 + beat)
    canvas.shape(cat.CURLED_TAIL, 25, 35)
  } else {
    dress('back')
    if (body !== 'cheering' && body !== 'waving') canvas.shape(cat.TAILS[beat] ?? [], 31, hips + 1)
    if (body === 'waving') canvas.shape(flipped(cat.TAILS[beat] ?? []), 4, hips + 1)
    const arm = cat.ARMS[beat] ?? []
    if (body === 'waving' || body === 'cheering') canvas.shape(arm, 30, hips - 5)
    if (body === 'cheering') canvas.shape(flipped(arm), 14 - (arm[0]?.length ?? 0), hips - 5)
    canvas.shape(body === 'sitting' || body === 'waving' ? cat.SITTING : cat.STANDING, 13, hips)
    dress('neck')
  }

  canvas.shape(cat.HEAD, left, top)
  for (const side of [4, 17]) canvas.paint(cat.EYES[eyes], left + side, top + 8)
  for (const side of [2, 21]) canvas.paint(cat.BLUSH, left + side, top + 13)
  canvas.paint(body === 'waving' || body === 'cheering' ? cat.MOUTHS.open : cat.MOUTHS.calm, left + 10, top + 12)
  dress('head')

  if (isCurled) for (const side of [9, 20]) canvas.shape(cat.PAW, side, 36)
  if (body === 'typing') {
    canvas.shape(KEYBOARD, 10, 37)
    canvas.shape(cat.PAW, beat ? 26 : 13, 36)
    canvas.shape(cat.LIFTED_PAW, beat ? 11 : 28, 29)
  }
  for (const [rows, x, y] of props) canvas.shape(rows ?? [], x, y)
  for (const [rows, x, y] of details) canvas.paint(rows ?? [], x, y)
  return canvas.picture
}
