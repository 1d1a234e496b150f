// Makes a database's first page anew. It leads to the pages of the schema, which lead to all others, and where those
// are differs from one store to the next. The layout is in https://www.sqlite.org/fileformat2.html.
import { closeSync, openSync, readFileSync, readSync, writeSync } from 'node:fs'

const [PAGE_SIZE_AT, PAGE_COUNT_AT, HEADER_BYTES] = [16, 28, 100]
const [INTERIOR, LEAF] = [5, 13]
/** A row of the schema: its type and two names, a page number, and a statement. */
const SCHEMA_ROW = /(?:table|index)\w+[^ ]{0,4}CREATE (?:TABLE|INDEX|VIRTUAL TABLE) /
/** A child's page number and its last rowid, which is below 128 in a schema. */
const CELL_BYTES = 5

/** `model` is a sound database, whose header is taken. */
export function remakeFirstPage(file: string, model: string): void {
  const bytes = readFileSync(model)
  const page = bytes.subarray(0, bytes.readUInt16BE(PAGE_SIZE_AT)).fill(0, PAGE_COUNT_AT, PAGE_COUNT_AT + 4)
  const descriptor = openSync(file, 'r+')
  try {
    const leaves = schemaLeaves(descriptor, page.length)
    const last = leaves.pop()
    if (last) {
      const tree = page.subarray(HEADER_BYTES).fill(0)
      tree[0] = INTERIOR
      tree.writeUInt16BE(leaves.length, 3)
      tree.writeUInt16BE(page.length - leaves.length * CELL_BYTES, 5)
      tree.writeUInt32BE(last.number, 8)
      leaves.forEach(({ number, lastRowid }, index) => {
        const cell = page.length - (index + 1) * CELL_BYTES
        tree.writeUInt16BE(cell, 12 + 2 * index)
        page.writeUInt32BE(number, cell)
        page[cell + 4] = lastRowid
      })
    }
    writeSync(descriptor, page, 0, page.length, 0)
  } finally {
    closeSync(descriptor)
  }
}

/** In the order of their rows. */
function schemaLeaves(descriptor: number, pageBytes: number): { number: number; lastRowid: number }[] {
  const leaves: { number: number; lastRowid: number }[] = []
  const page = Buffer.alloc(pageBytes)
  for (let number = 2; readSync(descriptor, page, 0, pageBytes, (number - 1) * pageBytes) === pageBytes; number++) {
    const cells = page.readUInt16BE(3)
    if (page[0] !== LEAF || cells === 0 || cells >= 128 || !SCHEMA_ROW.test(page.toString('latin1'))) continue
    // A cell begins with its length, in bytes that have their top bit set but for the last.
    let at = page.readUInt16BE(8 + 2 * (cells - 1))
    while ((page[at] ?? 0) >= 128) at++
    const lastRowid = page[at + 1] ?? 128
    if (lastRowid < 128) leaves.push({ number, lastRowid })
  }
  return leaves.sort((a, b) => a.lastRowid - b.lastRowid).slice(0, 128)
}
