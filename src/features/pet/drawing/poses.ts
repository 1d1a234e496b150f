// Each mood's frames, and the props in them. A mood's first frame is the one shown when motion is reduced.
import type { Mood } from '../pet.ts'
import type { EYES } from './body.ts'
import { type Bitmap, bitmap, mirrored } from './canvas.ts'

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
const SCREEN = bitmap('GGGGGGGGG '.repeat(7))
const CODE = ['TT.wwww', '.BBB.YY', '.ww.pp.'].map(bitmap)

const ALARM = bitmap(`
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

const TICK = bitmap(`
  ......TT
  .....TTT
  TT..TTT.
  TTTTTT..
  .TTTT...
  ..TT....`)

const ARROW = mirrored('...Y ..YY .YYY YYYY ..YY ..YY ..ZZ')
const SPARKLES = ['.Y. YwY .Y.', '..Y.. ..Y.. YYwYY ..Y.. ..Y..'].map(bitmap)
const SNORES = ['DDDD ..D. .D.. DDDD', 'DDDDD ...D. ..D.. .D... DDDDD'].map(bitmap)
const CONFETTI = ['RR RR', 'ZZ ZZ', 'DD DD', 'TT TT', 'qq qq', 'DD DD'].map(bitmap)

type Prop = [rows: Bitmap | undefined, left: number, top: number]

export interface Pose {
  ms: number
  body: 'sitting' | 'typing' | 'waving' | 'cheering' | 'curled'
  eyes: keyof typeof EYES
  /** Which of two places the tail and the paws are in. */
  beat: 0 | 1
  /** How far the head sinks, and how far the whole cat is off its cushion. */
  nod?: number
  jump?: number
  props?: Prop[]
  /** Props that are too small for an outline. */
  details?: Prop[]
}

const code = (lines: number): Pick<Pose, 'props' | 'details'> => ({
  props: [[SCREEN, 33, 2]],
  details: CODE.slice(0, lines).map((rows, index) => [rows, 34, 3 + index * 2]),
})
const confetti = (fall: number): Prop[] =>
  CONFETTI.map((rows, index) => [rows, [2, 7, 4, 40, 38, 3][index] ?? 0, ([6, 2, 13, 12, 31, 31][index] ?? 0) + fall])
const sparkles = (beat: number): Prop[] => [
  [SPARKLES[1 - beat], 2 + beat, 4 + beat],
  [SPARKLES[beat], 2 - beat, 32 - beat],
  [SPARKLES[beat], 39 - beat, 14 - beat],
  [ARROW, 34, 3 - beat],
]

export const POSES: Record<Mood, Pose[]> = {
  idle: [
    { ms: 2600, body: 'sitting', eyes: 'open', beat: 0 },
    { ms: 1400, body: 'sitting', eyes: 'open', beat: 1 },
    { ms: 160, body: 'sitting', eyes: 'shut', beat: 1 },
  ],
  working: [
    { ms: 350, body: 'typing', eyes: 'down', beat: 0, nod: 1, ...code(3) },
    { ms: 350, body: 'typing', eyes: 'down', beat: 1, nod: 1, ...code(0) },
    { ms: 350, body: 'typing', eyes: 'down', beat: 0, nod: 1, ...code(1) },
    { ms: 350, body: 'typing', eyes: 'down', beat: 1, nod: 1, ...code(2) },
  ],
  calling: [
    { ms: 400, body: 'waving', eyes: 'wide', beat: 0, props: [[ALARM, 34, 2]] },
    { ms: 400, body: 'waving', eyes: 'wide', beat: 1, props: [[ALARM, 34, 3]] },
  ],
  celebrating: [
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 0, jump: 3, props: [[TICK, 34, 2]], details: confetti(0) },
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 1, props: [[TICK, 34, 3]], details: confetti(2) },
  ],
  sleeping: [
    {
      ms: 2400,
      body: 'curled',
      eyes: 'shut',
      beat: 0,
      details: [
        [SNORES[0], 33, 18],
        [SNORES[1], 37, 11],
      ],
    },
    { ms: 2400, body: 'curled', eyes: 'shut', beat: 1, details: [[SNORES[0], 33, 19]] },
  ],
  levelUp: [
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 0, jump: 3, props: sparkles(0) },
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 1, jump: 2, props: sparkles(1) },
  ],
}
