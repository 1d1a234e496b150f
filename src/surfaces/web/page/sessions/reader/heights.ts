// Where each row of a long list begins, from the heights of those that were drawn and estimates for the rest.

export interface Sized {
  key: string
  /** In pixels. */
  estimate: number
}

export class Heights {
  private measured = new Map<string, number>()
  private indexes = new Map<string, number>()
  private starts: number[] | undefined
  rows: Sized[] = []

  setRows(rows: Sized[]): void {
    this.rows = rows
    this.indexes = new Map(rows.map(({ key }, index) => [key, index]))
    this.starts = undefined
  }

  /** Gives the height that it had. */
  measure(key: string, height: number): number | undefined {
    const before = this.measured.get(key)
    if (before !== height) this.starts = undefined
    this.measured.set(key, height)
    return before
  }

  indexOf(key: string): number | undefined {
    return this.indexes.get(key)
  }

  /** One past the last row gives the height of all. */
  startOf(index: number): number {
    if (!this.starts) {
      let sum = 0
      this.starts = [0]
      for (const { key, estimate } of this.rows) {
        sum += this.measured.get(key) ?? estimate
        this.starts.push(sum)
      }
    }
    return this.starts[index] ?? 0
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
