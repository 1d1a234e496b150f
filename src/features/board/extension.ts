// The board's table in the store.
import type { Extension } from '../../engine/extension.ts'
import { forgottenAmong, forgottenSessions, sessionNamed } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import { addObserved, dropSession, observedFrom, observedJson } from './model/observed.ts'
import { observedWithout, storeBoard, storedBoard, storedBoards } from './tables.ts'

export const extension: Extension = {
  tables: {
    name: 'board',
    // A store of format 1 has this table already.
    migrations: ['CREATE TABLE IF NOT EXISTS boards (path TEXT PRIMARY KEY, observed TEXT NOT NULL)'],
    masked: { boards: 'observed' },
    forget(store, sessions) {
      for (const board of storedBoards(store)) {
        const json = observedJson(observedWithout(store, board, sessions))
        if (json !== board.observed) storeBoard(store, board.path, json)
      }
    },
    restore: importBoards,
  },
}

function importBoards(store: Store, other: Store): void {
  const forgotten = forgottenSessions(store).flatMap(({ client, id }) => sessionNamed(other, client, id) ?? [])
  for (const board of storedBoards(other)) {
    const observed = observedFrom(storedBoard(store, board.path))
    addObserved(observed, observedWithout(other, board, forgotten))
    // A posted hook makes a card with no row.
    for (const id of forgottenAmong(store, [...observed.trails.keys()])) dropSession(observed, id)
    storeBoard(store, board.path, observedJson(observed))
  }
}
