// What the cat wears: a and b are the level's own two colours. Places count from the head's top left corner.
import { mirrored, type Sprite, sprite } from './canvas.ts'

export interface Garment {
  rows: Sprite
  left: number
  top: number
  /** Behind the body, between it and the head, or on the head. */
  layer: 'back' | 'neck' | 'head'
}

function centred(layer: Garment['layer'], top: number, half: string): Garment {
  const rows = mirrored(half)
  return { rows, left: 13 - (rows[0]?.length ?? 0) / 2, top, layer }
}

export const BELL = centred('neck', 17, 'aaaaaaa aaaaaaa .....ww .....ww ......B')
export const BANDANA = centred('neck', 17, 'aaaaaaaa .aawaaaa ..aaaawa ....aaaa .....baa .......b')
export const BOW_TIE = centred('neck', 18, 'aa... aaaab aaaab aa...')
export const SCARF: Garment = {
  rows: sprite(`
    aaaaaaaaaaaaaaaa
    aawwaawwaawwaawa
    .bbbbbbbbbaaabb.
    ..........aaa...
    ..........www...
    ..........aaa...`),
  ...{ left: 5, top: 17, layer: 'neck' },
}
export const FLOWER: Garment = {
  rows: sprite('..aa.. .aaaa. aaYYaa aaYYaa .aaaa. ..aa..'),
  ...{ left: 15, top: 1, layer: 'head' },
}
export const SPROUT: Garment = {
  rows: sprite('......TTT TTT..TTTT TTTT.TTT. .TTTTT... ....T.... ....T....'),
  ...{ left: 8, top: -2, layer: 'head' },
}
export const HEADPHONES = centred(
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
export const WIZARD_HAT: Garment = {
  rows: sprite(`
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
export const CROWN = centred('head', -2, 'Y...Y YY.YY YYYYY YaYYB YYYYY ZZZZZ')
export const HALO = centred('head', -4, '..YYYY YY.... YY.... ..YYYY')
export const HORNS = centred('head', 0, 'Y... Y... YY.. YY.. ZZ..')
export const CAPE = centred(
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
export const WINGS = centred(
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
