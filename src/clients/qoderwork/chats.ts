// agents.db: the names of the chats, which their transcripts lack.
import { string } from '../../model/json.ts'
import { readDatabase, readUpTo } from '../../system/client-database.ts'
import type { SnapshotParser } from '../client.ts'

export const chats: SnapshotParser<{ updatedAt: number }> = {
  start: () => ({ updatedAt: 0 }),
  read(path, state, emit) {
    readDatabase(path, (database) => {
      database.columns('chats', ['id', 'name', 'updated_at', 'deleted_at'])
      database.columns('sub_chats', ['chat_id', 'name', 'session_id', 'updated_at'])
      const changed = `(
        select session_id, coalesce(nullif(sub_chats.name, ''), chats.name) as name,
          max(coalesce(sub_chats.updated_at, 0), coalesce(chats.updated_at, 0)) as at
        from sub_chats join chats on chats.id = chat_id where deleted_at is null
      ) where at >= ${state.updatedAt}`
      database.each(['session_id', 'name', 'at'], changed, (row) => {
        state.updatedAt = readUpTo(state.updatedAt, row.at, 1000)
        const [session, title] = [string(row.session_id), string(row.name)]
        // The name that the app shows outranks the one in a sidecar.
        if (session && title) emit({ session, role: 'catalog' }, { type: 'renamed', title, byUser: true })
      })
    })
  },
}
