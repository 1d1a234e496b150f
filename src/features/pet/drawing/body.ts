// The cat's parts. f fur, s its shade, l chest and muzzle, m stripes, x and y patches, k ears and tail, t paws.
import { mirrored, sprite } from './canvas.ts'

export const HEAD = mirrored(`
  ..kk.........
  .kkkk........
  .kppkk.......
  .kpppkk......
  .kpppkkxxmffm
  .kppxxxxxmffm
  .xxxxxxxxxffm
  .xxxxxxxxffff
  xxxxxxxxxffff
  xxxxxxxxffffn
  mmxxxxxffffnn
  fffffffffffnn
  mfffffffffnnn
  ffffffffnnnnn
  .fffffffnnnnn
  ..sfffffnnnnn
  ....sssssnnnn`)

export const SITTING = mirrored(`
  ....sssss
  ...fsssll
  ...ffflll
  ..mmfflll
  ..fffflll
  .xxxffffl
  xxxxsfffs
  mmxxsfffs
  xxxxsfffs
  xxxxottto
  ttttottto`)

export const STANDING = mirrored(`
  ....sssss
  ...fsssll
  ...ffflll
  ..mmfllll
  ..fffllll
  .xxxfllll
  xxxxfllll
  mmxxfllll
  xxsssflll
  xstttsfll
  sttttssss`)

export const CURLED = sprite(`
  ......ffmffmyyyy......
  ....ffffmffmyyymyy....
  ..ffffffmffmyyymyyy...
  .ffffffffffyyyymyyyy..
  fffffffffffyyyyyyyyyy.
  ffffffffffffyyyyyyymm.
  fffffffffffffssyyyyyyy
  ffffffffffffsfffffffmm
  fffffffffffsffffffffff
  fffffffffffsffffffffff
  sssssssssssssssssssss.`)

export const CURLED_TAIL = sprite(`
  .............kk
  .ttkmkkmkkmkkkk
  tttkmkkmkkmkkk.
  .ttkmkkmkkmkk..`)

export const TAILS = [
  `......tt.
   .....tttt
   .....tttt
   ......kkk
   ......mmm
   ......kkk
   ....mkkk.
   kkkkmmkk.
   kkmkkm...
   kkmk.....`,
  `.........
   ....ttt..
   ...ttttk.
   ....ttkkk
   ......mmm
   ......kkk
   ....mkkk.
   kkkkmmkk.
   kkmkkm...
   kkmk.....`,
].map(sprite)

export const PAW = sprite('.ttt. ttttt tstst')
export const LIFTED_PAW = sprite('.ttt. tptpt ttptt tpppt .ttt.')

/** The right one, seen from the front. */
export const ARMS = [
  `.....ttt.
   ....tptpt
   ....ttptt
   ....tpppt
   ....ffff.
   ...fffff.
   ..fffff..
   ffffff...
   fffff....
   fff......`,
  `...........
   ...........
   .......ttt.
   ......tptpt
   ......ttptt
   ....fftpppt
   ..fffffftt.
   fffffff....
   fffff......
   fff........`,
].map(sprite)

export const EYES = {
  open: sprite('.eee. ewwee ewwee eeiie .eee.'),
  down: sprite('..... .eee. ewwee eeiie .eee.'),
  wide: sprite('.eee. ewwee ewwee eeiwe .eee.'),
  shut: sprite('..... ..... ..... u...u .uuu.'),
  glad: sprite('..... ..... .uuu. u...u u...u'),
}

export const MOUTHS = {
  calm: sprite('..qq.. v.vv.v .v..v.'),
  open: sprite('..qq.. .vvvv. .vrrv. ..pp..'),
}

export const BLUSH = sprite('hhh')
