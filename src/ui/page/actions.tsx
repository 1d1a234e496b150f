// What can be done about an open session, in the same way in every view.

import { useLayoutEffect, useRef } from 'preact/hooks'
import { messageOf } from '../../model/errors.ts'
import { SNOOZE_MINUTES } from '../../model/session.ts'
import { request, sessionPath } from './requests.ts'

export type Action = 'jump' | 'dismiss' | 'snooze' | 'close'
export type Act = (action: Action, body?: { minutes: number }) => void

export interface Said {
  ok: boolean
  message: string
}

export const NOTHING_TO = {
  snooze: 'It does not need you, so there is nothing to snooze.',
  dismiss: 'Only a finished turn can be dismissed.',
}

/** Never throws: a failure is an answer too. */
export async function send(session: { client: string; id: string }, ...[action, body]: Parameters<Act>): Promise<Said> {
  try {
    const init = { method: 'POST', body: body ? JSON.stringify(body) : null }
    const said = await request<Said>(`${sessionPath(session)}/${action}`, init)
    // The server's words count sessions, and here there is only ever one.
    return said.ok && action === 'dismiss' ? { ok: true, message: 'Dismissed.' } : said
  } catch (error) {
    return { ok: false, message: messageOf(error) }
  }
}

const SNOOZES = { '10 min': 10, '30 min': 30, '2 hours': 120, '1 day': 1440 }

/** The usual one takes the focus. */
export function SnoozeChoices({ act }: { act: Act }) {
  const usual = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => usual.current?.focus(), [])
  return (
    <>
      {Object.entries(SNOOZES).map(([label, minutes]) => (
        <button
          key={label}
          ref={minutes === SNOOZE_MINUTES ? usual : null}
          type="button"
          class="button"
          onClick={() => act('snooze', { minutes })}
        >
          {label}
        </button>
      ))}
    </>
  )
}
