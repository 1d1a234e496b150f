// The steps of a session that have been read in full. They outlast their rows, so that find can look through them, and
// a row that scrolls back into view has its height at once.
import { useEffect, useReducer, useState } from 'preact/hooks'
import { messageOf } from '../../../../model/errors.ts'
import type { Message, Session, Step } from '../../../../model/session.ts'
import { type Answer, request, sessionPath } from '../../../../ui/page/requests.ts'

export interface StepReads {
  /** Grows with each answer. */
  version: number
  of(message: Message): Step | undefined
  read(message: Message, signal: AbortSignal): Promise<void>
}

const keyOf = ({ step, result, edits }: Message): string => `${step} ${result} ${edits?.length}`

export function useStepReads(session: Pick<Session, 'client' | 'id'>): StepReads {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  const [reads] = useState((): StepReads => {
    const steps = new Map<string, Step>()
    return {
      version: 0,
      of: (message) => steps.get(keyOf(message)),
      async read(message, signal) {
        steps.set(keyOf(message), await request<Step>(`${sessionPath(session)}/steps/${message.step}`, { signal }))
        reads.version++
        redraw()
      },
    }
  })
  return reads
}

export function useStep(message: Message, reads: StepReads): Answer<Step> {
  const [answer, setAnswer] = useState<Answer<Step>>({ value: reads.of(message) })
  useEffect(() => {
    // One that still runs may have printed more.
    if (!message.step || (reads.of(message) && message.result !== 'unfinished')) return undefined
    const outdated = new AbortController()
    reads.read(message, outdated.signal).then(
      () => setAnswer({ value: reads.of(message) }),
      (error) => outdated.signal.aborted || setAnswer({ error: messageOf(error) }),
    )
    return () => outdated.abort()
  }, [message])
  return { ...answer, value: reads.of(message) ?? answer.value }
}
