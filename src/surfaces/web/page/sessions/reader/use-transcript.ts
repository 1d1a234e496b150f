// A session's messages, kept up to date.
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

/** Reads what has changed when `version` does. */
export function useTranscript(client: string, id: string, version: unknown): Answer<Transcript> {
  return useAnswer<Transcript>(`${sessionPath({ client, id })}/messages`, version, {
    read: async (path, signal, before) =>
      updated(before?.messages ?? [], await request<Update>(withParams(path, { known: before?.known }), { signal })),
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
