// The IDE's text-only history, whose lines are those of a Cursor transcript, with no calls and no times.
import { basename, dirname } from 'node:path'
import { object } from '../../model/json.ts'
import type { LineParser } from '../client.ts'
import { type Calls, readMessage } from '../cursor/messages.ts'
import { inApp } from '../shared/in-app.ts'
import { IDE } from './sources.ts'

const messages: LineParser<Calls & { session: string }> = {
  untimed: true,
  // A task's name is unique only within its project.
  start: (path) => ({ session: `${basename(path, '.jsonl')}.${basename(dirname(dirname(dirname(path))))}`, open: 0 }),
  read({ role, message }, state, emit) {
    const fragment = { session: state.session, role: 'transcript' } as const
    readMessage({ role, content: object(message).content }, state, (event) => emit(fragment, event))
  },
}

export const history = inApp(messages, () => IDE)
