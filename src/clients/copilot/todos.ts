// session.db: the agent keeps its todos with SQL, so the transcript does not say what became of them.
import { type Todo, todoStatus } from '../../model/events.ts'
import { string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { readDatabase } from '../../system/client-database.ts'
import type { SnapshotParser } from '../client.ts'
import { sessionOf } from './sources.ts'

const COLUMNS = ['title', 'status']

export const todos: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const todos: Todo[] = []
    readDatabase(path, (database) => {
      // The tables are the agent's to make, change and drop.
      const columns = database.columns('todos', [])
      if (!COLUMNS.every((name) => columns.has(name))) return
      database.each(COLUMNS, `todos limit ${LIMITS.todos}`, ({ title, status }) => {
        const content = string(title)
        if (content) todos.push({ content, status: status === 'done' ? 'completed' : todoStatus(status) })
      })
    })
    emit({ session: sessionOf(path), role: 'catalog' }, { type: 'todos', todos })
  },
}
