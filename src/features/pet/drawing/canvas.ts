// Pixel art as text: a bitmap is rows of letters, a letter is a colour, and a dot is nothing.

export type Bitmap = readonly string[]
/** Letters to `#rrggbb`. */
export type Colours = Readonly<Record<string, string>>
/** SIZE rows of SIZE colours, with null where it is clear. */
export type Picture = (string | null)[][]

export const SIZE = 44
export const OUTLINE = '#2b2233'

export function bitmap(text: string): Bitmap {
  return text.trim().split(/\s+/)
}

export function flipped(rows: Bitmap): Bitmap {
  return rows.map((row) => [...row].reverse().join(''))
}

/** From its left half. Patches differ between the sides: an `x` on the left is a `y` on the right. */
export function mirrored(text: string): Bitmap {
  const left = bitmap(text)
  return flipped(left).map((right, index) => left[index] + right.replaceAll('x', 'y'))
}

export class Canvas {
  readonly picture: Picture = Array.from({ length: SIZE }, () => Array(SIZE).fill(null))
  readonly #colours: Colours

  constructor(colours: Colours) {
    this.#colours = colours
  }

  paint(rows: Bitmap, left: number, top: number, only?: string): void {
    rows.forEach((row, y) => {
      for (let x = 0; x < row.length; x++) {
        const line = this.picture[top + y]
        const colour = row[x] !== '.' && this.#colours[only ?? row.charAt(x)]
        if (colour && line?.[left + x] !== undefined) line[left + x] = colour
      }
    })
  }

  /** Paints it with a dark line around. */
  shape(rows: Bitmap, left: number, top: number): void {
    for (const step of [-1, 1]) {
      this.paint(rows, left + step, top, 'o')
      this.paint(rows, left, top + step, 'o')
    }
    this.paint(rows, left, top)
  }
}

/** The picture as strips of one colour, for drawing with rectangles. */
export function stripsOf(picture: Picture): { x: number; y: number; width: number; colour: string }[] {
  return picture.flatMap((row, y) =>
    row.flatMap((colour, x) => {
      if (!colour || row[x - 1] === colour) return []
      const end = row.findIndex((next, index) => index > x && next !== colour)
      return { x, y, width: (end < 0 ? row.length : end) - x, colour }
    }),
  )
}

const GLOW = '#ffffff47'

/** With a faint light edge, which keeps the dark outline apart from a dark desktop. */
export function glowing(picture: Picture): Picture {
  const touches = (x: number, y: number): boolean =>
    [-1, 1].some((step) => picture[y]?.[x + step] === OUTLINE || picture[y + step]?.[x] === OUTLINE)
  return picture.map((row, y) => row.map((colour, x) => colour ?? (touches(x, y) ? GLOW : null)))
}
