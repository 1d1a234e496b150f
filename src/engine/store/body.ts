// A chunk's stored form, deflated: a line of JSON with each entry's kind, time and length, then all their texts.
// Texts outside the JSON need no escaping, which is a third of the time of packing and of unpacking.
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Entry, EntryKind } from '../../model/fragment.ts'
import { decoded } from './store.ts'

/** `steps` are the times, each as the difference from the one before. `estimated` are indexes of entries. */
type Head = [kinds: EntryKind[], steps: number[], lengths: number[], estimated?: number[]]

export function pack(entries: Entry[]): Uint8Array {
  const head: Head = [
    entries.map(([kind]) => kind),
    entries.map(([, at], index) => Math.round(at) - Math.round(entries[index - 1]?.[1] ?? 0)),
    entries.map(([, , text]) => text.length),
  ]
  if (entries.some((entry) => entry[3])) head.push(entries.flatMap((entry, index) => (entry[3] ? index : [])))
  const texts = entries.map(([, , text]) => text).join('')
  // A copy: zlib's result is a view of a larger buffer, all of which would be sent between threads.
  return new Uint8Array(deflateRawSync(`${JSON.stringify(head)}\n${texts}`, { level: 1 }))
}

export function unpack(body: Uint8Array): Entry[] {
  return decoded(() => {
    const all = inflateRawSync(body).toString()
    let [at, end] = [0, all.indexOf('\n') + 1]
    const [kinds, steps, lengths, estimated = []]: Head = JSON.parse(all.slice(0, end))
    const entries = kinds.map((kind, index): Entry => {
      const start = end
      at += steps[index] ?? 0
      end += lengths[index] ?? 0
      return [kind, at, all.slice(start, end)]
    })
    for (const index of estimated) entries[index]?.push(true)
    if (end !== all.length) throw new Error('a text is not as long as it was')
    return entries
  })
}
