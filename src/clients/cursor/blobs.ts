// The layout of a chat's store: a header, and blobs named by their hashes. The root blob lists the messages.
import { type Json, parseObject, string } from '../../model/json.ts'
import { type ClientDatabase, quoted } from '../../system/client-database.ts'
import { type Cell, objectsIn } from '../shared/json-rows.ts'

/** Protobuf fields: the messages of a root or an archive, and a root's archives of what was summarised. */
const [MESSAGES, ARCHIVES] = [1, 13]
const ID_BYTES = 32
/** By protobuf's wire type, the size of the values that are neither numbers nor bytes. */
const FIXED_BYTES = new Map([
  [1, 8],
  [5, 4],
])
const [NUMBER, BYTES] = [0, 2]

/** Empty until the first message, before which there are no tables. */
export function headerOf(database: ClientDatabase): Json {
  let [tables, text] = [0, '']
  database.each(['name'], 'sqlite_schema', () => tables++)
  if (tables === 0) return {}
  database.columns('meta', ['key', 'value'])
  database.columns('blobs', ['id', 'data'])
  database.each(['value'], "meta where key = '0'", ({ value }) => {
    text = string(value) ?? ''
  })
  const header = parseObject(text) ?? parseObject(Buffer.from(text, 'hex').toString())
  if (text && !header) throw new Error('unknown database layout: its header is not JSON')
  return header ?? {}
}

/** The ids of the messages that a summary has replaced, and of those that the model still sees. */
export function messageIds(database: ClientDatabase, header: Json): { archived: string[]; current: string[] } {
  const root = blob(database, string(header.latestRootBlobId) ?? '')
  const archived = idsIn(root, ARCHIVES).flatMap((archive) => idsIn(blob(database, archive), MESSAGES))
  return { archived, current: idsIn(root, MESSAGES) }
}

/** In their order. `where` is a further condition on the blob. */
export function messagesAt(database: ClientDatabase, ids: string[], where = 'true'): Iterable<Json> {
  const cells = new Map<unknown, Cell>()
  const size = 'octet_length(data)'
  database.each(['id', 'rowid', size], `blobs where id in (${ids.map(quoted)}) and ${where}`, (row) => {
    cells.set(row.id, { rowid: Number(row.rowid), bytes: Number(row[size]) })
  })
  const found = ids.flatMap((id) => cells.get(id) ?? [])
  return objectsIn({ database, table: 'blobs', name: 'data' }, found)
}

function blob(database: ClientDatabase, id: string): Buffer {
  let bytes = Buffer.alloc(0)
  if (!/^[\da-f]+$/.test(id)) return bytes
  database.each(['data'], `blobs where id = ${quoted(id)}`, ({ data }) => {
    if (data instanceof Uint8Array || typeof data === 'string') bytes = Buffer.from(data)
  })
  return bytes
}

function idsIn(message: Buffer, field: number): string[] {
  const ids: string[] = []
  let at = 0
  const number = (): number => {
    let value = 0
    for (let scale = 1; ; scale *= 128) {
      const byte = message[at++] ?? 0
      value += (byte % 128) * scale
      if (byte < 128) return value
    }
  }
  while (at < message.length) {
    const tag = number()
    const type = tag % 8
    if (type === NUMBER) number()
    const size = type === NUMBER ? 0 : type === BYTES ? number() : FIXED_BYTES.get(type)
    if (size === undefined) break
    if (tag === field * 8 + BYTES && size === ID_BYTES) ids.push(message.toString('hex', at, at + size))
    at += size
  }
  return ids
}
