// A session's messages, kept up to date.
import { useRef } from 'preact/hooks'
import type { Recap } from '../../../../../model/recap.ts'
import type { Message, Session } from '../../../../../model/session.ts'
import { withParams } from '../../../../../ui/page/address.tsx'
import { type Answer, request, sessionPath, useAnswer } from '../../../../../ui/page/requests.ts'
import type { ChangedMessages } from '../../../changed-messages.ts'

export interface Transcript {
  session: Session
  recap: Recap
  /** One that has not changed stays the same object, so what is worked out from it can be cached. */
  messages: Message[]
  known: string
}

type Update = Pick<Transcript, 'session' | 'recap'> & ChangedMessages

/** Reads what has changed when `version` does. Edits have their lines only `withDiffs`, since those can be megabytes. */
export function useTranscript(client: string, id: string, version: unknown, withDiffs: boolean): Answer<Transcript> {
  // Not in the path, so that what was read stays if the diffs cannot be.
  const diff = useRef<string | null>(null)
  diff.current = withDiffs ? '1' : null
  return useAnswer<Transcript>(`${sessionPath({ client, id })}/messages`, `${version} ${withDiffs}`, {
    async read(path, signal, before) {
      const update = await request<Update>(withParams(path, { known: before?.known, diff: diff.current }), { signal })
      return updated(before?.messages ?? [], update)
    },
  })
}

function updated(before: Message[], { kept, messages: sent, ...rest }: Update): Transcript {
  const tail = sent.map((message, index) => {
    const old = before[kept + index]
    return old && JSON.stringify(old) === JSON.stringify(message) ? old : message
  })
  const messages = before.slice(0, kept).concat(tail)
  const isSame = messages.length === before.length && messages.every((message, index) => message === before[index])
  return { ...rest, messages: isSame ? before : messages }
}
