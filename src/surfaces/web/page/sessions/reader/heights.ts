// Where each row of a long list begins, from the heights of those that were drawn and estimates for the rest.

export interface Sized {
  key: string
  /** In pixels. */
  estimate: number
}

export class Heights {
  private measured = new Map<string, number>()
  private indexes = new Map<string, number>()
  private sizes: number[] = []
  /** Of the first rows. Those after a row whose height has changed are added up again when they are asked for. */
  private starts = [0]
  rows: Sized[] = []

  setRows(rows: Sized[]): void {
    this.rows = rows
    this.indexes = new Map(rows.map(({ key }, index) => [key, index]))
    this.sizes = rows.map(({ key, estimate }) => this.measured.get(key) ?? estimate)
    this.starts = [0]
  }

  /** Gives the height that it had. */
  measure(key: string, height: number): number | undefined {
    const [before, index] = [this.measured.get(key), this.indexes.get(key)]
    this.measured.set(key, height)
    if (index !== undefined && before !== height) {
      this.sizes[index] = height
      this.starts.length = Math.min(this.starts.length, index + 1)
    }
    return before
  }

  indexOf(key: string): number | undefined {
    return this.indexes.get(key)
  }

  /** One past the last row gives the height of all. */
  startOf(index: number): number {
    const { starts, sizes } = this
    for (let last = starts.length - 1; last < index; last++) starts.push((starts[last] ?? 0) + (sizes[last] ?? 0))
    return starts[index] ?? 0
  }

  get total(): number {
    return this.startOf(this.rows.length)
  }

  /** The row that covers `y`, or else the nearest. */
  indexAt(y: number): number {
    let [low, high] = [0, this.rows.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if (this.startOf(middle) <= y) low = middle
      else high = middle - 1
    }
    return low
  }
}
