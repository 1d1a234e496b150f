// For a client whose editor or desktop app keeps its transcripts in a place of their own.
import type { App } from '../../model/app.ts'
import { isFileEvent } from '../../model/events.ts'
import type { LineParser } from '../client.ts'

interface InApp {
  app?: App | undefined
  isAppTold?: boolean
}

/** A transcript for whose path `appAt` names an app is that app's and is not headless, whatever its records say. */
export function inApp<State extends object>(
  parser: LineParser<State>,
  appAt: (path: string) => App | undefined,
): LineParser<State & InApp> {
  return {
    ...parser,
    start: (path, session, earlier) => Object.assign(parser.start(path, session, earlier), { app: appAt(path) }),
    read(record, state, emit) {
      const { app } = state
      if (!app) return parser.read(record, state, emit)
      parser.read(record, state, (fragment, event) => {
        if (fragment.role !== 'transcript' || isFileEvent(event)) return emit(fragment, event)
        if (event.type === 'context') emit(fragment, { ...event, app, headless: false })
        else emit(fragment, event)
        if (state.isAppTold) return
        state.isAppTold = true
        emit(fragment, { type: 'context', app, headless: false, at: event.at })
      })
    },
  }
}
