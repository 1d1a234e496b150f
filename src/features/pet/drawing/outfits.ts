// Each level's coat and clothes. In a garment, a and b are the level's own two colours.
import { type Bitmap, bitmap, type Colours, mirrored, OUTLINE } from './canvas.ts'

export interface Garment {
  rows: Bitmap
  /** From the head's top left corner. */
  left: number
  top: number
  /** Behind the body, between it and the head, or on the head. */
  layer: 'back' | 'neck' | 'head'
}

function centred(layer: Garment['layer'], top: number, half: string): Garment {
  const rows = mirrored(half)
  return { rows, left: 13 - (rows[0]?.length ?? 0) / 2, top, layer }
}

const BELL = centred('neck', 17, 'aaaaaaa aaaaaaa .....ww .....ww ......B')
const BANDANA = centred('neck', 17, 'aaaaaaaa .aawaaaa ..aaaawa ....aaaa .....baa .......b')
const BOW_TIE = centred('neck', 18, 'aa... aaaab aaaab aa...')
const SCARF: Garment = {
  rows: bitmap(`
    aaaaaaaaaaaaaaaa
    aawwaawwaawwaawa
    .bbbbbbbbbaaabb.
    ..........aaa...
    ..........www...
    ..........aaa...`),
  ...{ left: 5, top: 17, layer: 'neck' },
}
const FLOWER: Garment = {
  rows: bitmap('..aa.. .aaaa. aaYYaa aaYYaa .aaaa. ..aa..'),
  ...{ left: 15, top: 1, layer: 'head' },
}
const SPROUT: Garment = {
  rows: bitmap('......TTT TTT..TTTT TTTT.TTT. .TTTTT... ....T.... ....T....'),
  ...{ left: 8, top: -2, layer: 'head' },
}
const HEADPHONES = centred(
  'head',
  2,
  `.........aaaaaa
   .......aaaaaaaa
   ...............
   ...............
   ...............
   .bb............
   aab............
   aab............
   awb............
   aab............
   aab............
   .bb............`,
)
const WIZARD_HAT: Garment = {
  rows: bitmap(`
    .........aaa....
    .......aaaaaaY..
    ......aaaab.....
    ......aYaab.....
    .....aaaaaab....
    .....aaaaYab....
    ....aaaaaaaab...
    ....YYYYYYYZZ...
    aaaaaaaaaaaaaabb
    .bbbbbbbbbbbbbb.`),
  ...{ left: 5, top: -4, layer: 'head' },
}
const CROWN = centred('head', -2, 'Y...Y YY.YY YYYYY YaYYB YYYYY ZZZZZ')
const HALO = centred('head', -4, '..YYYY YY.... YY.... ..YYYY')
const HORNS = centred('head', 0, 'Y... Y... YY.. YY.. ZZ..')
const CAPE = centred(
  'back',
  17,
  `....wwwwwwww
   ...wwowwwwww
   ...aaaaaaaaa
   ..aaaaaaaaaa
   ..aabbbbbbbb
   .aaabbbbbbbb
   .aabbbbbbbbb
   aaabbbbbbbbb
   aaabbbbbbbbb
   wwwwwwwwwwww`,
)
const WINGS = centred(
  'back',
  12,
  `aa................
   aaa...............
   aaaaa.............
   abaaaaa...........
   aabaaaaaa.........
   .aabbaaaaaaa......
   .baaabaaaaaa......
   ..abbaaaaaaa......
   ...aaabaaaaa......
   .....aa.aaaa......`,
)

export interface Outfit {
  name: string
  colours: Colours
  garments: Garment[]
}

const COMMON = {
  ...{ o: OUTLINE, e: OUTLINE, w: '#ffffff', p: '#ffa3b5', q: '#f0708e', r: '#a8324e', h: '#ffa3b5' },
  ...{ G: '#414763', D: '#4f9cf0', R: '#f0453a', Y: '#ffd84a', Z: '#e09a1e', T: '#4fd68a', B: '#7cc4ff' },
}

/** `coat` is fur, shade, chest and stripes. `things` is the eyes, the clothes' two colours and the cushion's two. */
function outfit(name: string, coat: string, things: string, garments: Garment[], more: Colours = {}): Outfit {
  const [f = '', s = '', l = '', m = ''] = coat.split(' ')
  const [i = '', a = '', b = '', c = '', d = ''] = things.split(' ')
  const plain = { x: f, y: f, k: f, t: l, n: l, u: OUTLINE, v: '#6b4f5e' }
  return { name, garments, colours: { ...COMMON, f, s, l, m, i, a, b, c, d, ...plain, ...more } }
}

// biome-ignore format: one line a level
const OUTFITS = [
  outfit('Grey', '#aeb4c2 #8d93a6 #f3f3f7 #7b8196', '#5fbf9a #ffffff #ffffff #6fb7b0 #4a8f8f', []),
  outfit('Gold', '#ffcb47 #e5a12b #fff4cf #d98a1f', '#c9762b #e8483f #b02f35 #d9595a #a83c4b', [BELL]),
  outfit('Ginger', '#f78f45 #d96c2e #fff0dc #c4531f', '#62c46b #2fa58c #1f7a6d #8fc466 #5f9a4c', [BANDANA]),
  outfit('Tuxedo', '#66657f #504f69 #ffffff #66657f', '#ffd84a #f0453a #b02f35 #e8c67a #bf9550', [BOW_TIE], { u: '#f3f3f7', h: '#b9718f' }),
  outfit('Calico', '#fffaf0 #e3d6c8 #ffffff #e3b98f', '#6cbf6a #ff7fa8 #d9558a #f5a3bd #d1759c', [FLOWER], { x: '#f59a4b', y: '#7d6a70', k: '#7d6a70' }),
  outfit('Siamese', '#f5e6cf #dcc5a6 #fff8ea #e6d2b5', '#4db2ff #3f83e0 #2c5cb0 #8fb4e8 #6487c4', [SCARF], { k: '#75554b', t: '#75554b', n: '#cbab94' }),
  outfit('Lilac', '#c7aef5 #a58ae0 #f7f0ff #9678d6', '#ff7fc4 #2fd6c8 #1d8f9c #5a5fb8 #41448f', [HEADPHONES]),
  outfit('Wizard', '#6079c9 #4a5ea8 #d5e0ff #a9bcf7', '#ffd84a #8f55d9 #6a3aad #b98be8 #8a5cc2', [WIZARD_HAT], { u: '#f3f3f7' }),
  outfit('Dragon', '#6fd6a3 #48b088 #f2ffd9 #35967a', '#ff9b3d #ff8a5c #d1543f #c98a4b #966036', [WINGS, HORNS]),
  outfit('Royal', '#ffffff #d9dcef #ffffff #dfe3f5', '#4db2ff #d92f4f #99203f #7a4fc9 #56339c', [CAPE, CROWN]),
]

// Their lengths share no factor, so the same clothes come back only after 60 levels, and then in another colour.
const HATS = [HALO, SPROUT, CROWN, WIZARD_HAT, HORNS]
const COLLARS = [BELL, SCARF, BOW_TIE, BANDANA]
const BACKS = [[WINGS], [], [CAPE]]
/** Steps of this angle never come back to an earlier hue. */
const GOLDEN_ANGLE = 137.508

export function outfitOf(level: number): Outfit {
  const drawn = OUTFITS[level - 1]
  if (drawn) return drawn
  const step = level - OUTFITS.length - 1
  const tints = (turn: number, lights: number[]): string =>
    lights.map((light) => tint(340 + step * GOLDEN_ANGLE + turn, light)).join(' ')
  const garments = [BACKS[step % BACKS.length], COLLARS[step % COLLARS.length], HATS[step % HATS.length]]
  const things = `${tints(180, [0.6, 0.62, 0.42])} ${tints(60, [0.68, 0.48])}`
  return outfit(
    'Starlight',
    tints(0, [0.78, 0.67, 0.96, 0.6]),
    things,
    garments.flatMap((each) => each ?? []),
  )
}

function tint(hue: number, light: number): string {
  const channel = (offset: number): string => {
    const sector = (offset + hue / 30) % 12
    const value = light - 0.7 * Math.min(light, 1 - light) * Math.max(-1, Math.min(sector - 3, 9 - sector, 1))
    return Math.round(value * 255)
      .toString(16)
      .padStart(2, '0')
  }
  return `#${channel(0)}${channel(8)}${channel(4)}`
}
