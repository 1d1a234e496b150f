// Where records carry no time, one is still known: the last was written when the file last changed.
import type { Emit } from '../../clients/client.ts'
import { isFileEvent } from '../../model/events.ts'

export interface LastRecordTimer {
  /** The place for the events of the next record. */
  nextRecord(): Emit
  end(modifiedAt: number | undefined): void
}

export function lastRecordTimer(emit: Emit): LastRecordTimer {
  let held: Parameters<Emit>[] = []
  const release = (at: number | undefined): void => {
    for (const [fragment, event] of held)
      emit(fragment, fragment.role === 'catalog' || event.at ? event : { ...event, at, estimated: true })
    held = []
  }
  return {
    nextRecord() {
      // A record that means nothing leaves the one before it the last.
      let isFirst = true
      return (fragment, event) => {
        if (isFileEvent(event)) return emit(fragment, event)
        if (isFirst) release(undefined)
        isFirst = false
        held.push([fragment, event])
      }
    },
    end: release,
  }
}
