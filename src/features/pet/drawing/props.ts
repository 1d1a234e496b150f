// What the cat sits on, works with and says.
import { mirrored, sprite } from './canvas.ts'

export const CUSHION = mirrored(`
  ..cccccccccccccc
  cccccccccccccccc
  cccccccccccccccc
  .ddddddddddddddd`)

export const KEYBOARD = mirrored(`
  .GGGGGGGGGGG
  .GwwGwwGwwGw
  GGGGGGGGGGGG
  GBBGwwGwwwww
  GGGGGGGGGGGG`)

/** A little screen, and the lines that fill it. */
export const SCREEN = sprite('GGGGGGGGG '.repeat(7))
export const CODE = ['TT.wwww', '.BBB.YY', '.ww.pp.'].map(sprite)

export const ALARM = sprite(`
  .RRRRRR.
  RRRwwRRR
  RRRwwRRR
  RRRwwRRR
  RRRwwRRR
  RRRRRRRR
  RRRwwRRR
  .RRRRRR.
  .RR.....
  R.......`)

export const TICK = sprite(`
  ......TT
  .....TTT
  TT..TTT.
  TTTTTT..
  .TTTT...
  ..TT....`)

export const ARROW = mirrored('...Y ..YY .YYY YYYY ..YY ..YY ..ZZ')
export const SPARKLES = ['.Y. YwY .Y.', '..Y.. ..Y.. YYwYY ..Y.. ..Y..'].map(sprite)
export const SNORES = ['DDDD ..D. .D.. DDDD', 'DDDDD ...D. ..D.. .D... DDDDD'].map(sprite)
export const CONFETTI = ['RR RR', 'ZZ ZZ', 'DD DD', 'TT TT', 'qq qq', 'DD DD'].map(sprite)
