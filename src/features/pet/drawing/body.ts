// The cat's parts. f fur, s its shade, l chest and muzzle, m stripes, x and y patches, k ears and tail, t paws.
import { bitmap, mirrored } from './canvas.ts'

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

export const CURLED = bitmap(`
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

export const CURLED_TAIL = bitmap(`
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
].map(bitmap)

export const PAW = bitmap('.ttt. ttttt tstst')
export const LIFTED_PAW = bitmap('.ttt. tptpt ttptt tpppt .ttt.')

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
].map(bitmap)

export const EYES = {
  open: bitmap('.eee. ewwee ewwee eeiie .eee.'),
  down: bitmap('..... .eee. ewwee eeiie .eee.'),
  wide: bitmap('.eee. ewwee ewwee eeiwe .eee.'),
  shut: bitmap('..... ..... ..... u...u .uuu.'),
  glad: bitmap('..... ..... .uuu. u...u u...u'),
}

export const MOUTHS = {
  calm: bitmap('..qq.. v.vv.v .v..v.'),
  open: bitmap('..qq.. .vvvv. .vrrv. ..pp..'),
}

export const BLUSH = bitmap('hhh')
