// The frames of each mood. The first of each stands for it where nothing may move.
import type { Mood } from '../energy/mood.ts'
import type { EYES } from './body.ts'
import type { Sprite } from './canvas.ts'
import { ALARM, ARROW, CODE, CONFETTI, SCREEN, SNORES, SPARKLES, TICK } from './props.ts'

type Prop = [rows: Sprite | undefined, left: number, top: number]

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
  /** Too fine for an outline. */
  specks?: Prop[]
}

const code = (lines: number): Pick<Pose, 'props' | 'specks'> => ({
  props: [[SCREEN, 33, 2]],
  specks: CODE.slice(0, lines).map((rows, index) => [rows, 34, 3 + index * 2]),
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
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 0, jump: 3, props: [[TICK, 34, 2]], specks: confetti(0) },
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 1, props: [[TICK, 34, 3]], specks: confetti(2) },
  ],
  sleeping: [
    {
      ms: 2400,
      body: 'curled',
      eyes: 'shut',
      beat: 0,
      specks: [
        [SNORES[0], 33, 18],
        [SNORES[1], 37, 11],
      ],
    },
    { ms: 2400, body: 'curled', eyes: 'shut', beat: 1, specks: [[SNORES[0], 33, 19]] },
  ],
  levelUp: [
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 0, jump: 3, props: sparkles(0) },
    { ms: 300, body: 'cheering', eyes: 'glad', beat: 1, jump: 2, props: sparkles(1) },
  ],
}
