// What a parser's events come to, with no store.
import { applyEvent, newFragment } from '../../src/model/fragment.ts'
import { mergedRecords } from '../../src/model/work/records.ts'
import { commandsIn, editOf, editsIn } from '../../src/model/work/resolve.ts'

function folded(events) {
  const pending = newFragment()
  for (const event of events) applyEvent(pending, event)
  return pending
}

/** All that is stored of them. Output counts only by what is made of it. */
export function storedOf(events) {
  const { summary, entries, work } = folded(events)
  return { events: events.map(({ output, ...event }) => event), summary, entries, records: work.records }
}

export const writesOf = (events) => [...folded(events).writes.keys()]
export const recordsOf = (events) => mergedRecords(folded(events).work.records)
export const commandsOf = (events) => commandsIn(recordsOf(events))
export const editsOf = (events) => editsIn(recordsOf(events), undefined).map(editOf)
