// A stand-in for claude-mem: its tables and constraints, in a database that stays open as its worker's does.
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { onTestFinished } from 'vitest'
import { AT } from './claude.js'

/** `old` is the layout before 8.2.6: other names for both ids, no platform, and observations as one text. */
export function claudeMemIn(sandbox, { old = false, folder = '.claude-mem' } = {}) {
  const [own, link] = old ? ['claude_session_id', 'sdk_session_id'] : ['content_session_id', 'memory_session_id']
  const child = `id INTEGER PRIMARY KEY AUTOINCREMENT, created_at_epoch INTEGER NOT NULL,
    ${link} TEXT NOT NULL REFERENCES sdk_sessions (${link}) ON DELETE CASCADE ON UPDATE CASCADE`
  const path = sandbox.write(join(folder, 'claude-mem.db'), '')
  const database = new DatabaseSync(path)
  onTestFinished(() => database.isOpen && database.close())
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF;
    CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, ${own} TEXT NOT NULL, ${link} TEXT UNIQUE
      ${old ? '' : `, platform_source TEXT NOT NULL DEFAULT 'claude', UNIQUE (platform_source, ${own})`});
    CREATE TABLE session_summaries (${child},
      request TEXT, investigated TEXT, learned TEXT, completed TEXT, next_steps TEXT, notes TEXT);
    CREATE TABLE observations (${child}, type TEXT NOT NULL, text TEXT
      ${old ? '' : ', title TEXT, subtitle TEXT, narrative TEXT, facts TEXT, concepts TEXT'})`)
  const insert = (table, row) => {
    const names = Object.keys(row)
    database.prepare(`INSERT INTO ${table} (${names}) VALUES (${names.map(() => '?')})`).run(...Object.values(row))
  }
  let observers = 0
  return {
    path,
    database,
    session(id, more) {
      const row = { [link]: `observer-${++observers}`, created_at_epoch: AT + 1000 }
      insert('sdk_sessions', { [own]: id, [link]: row[link], ...more })
      return {
        summarise: (fields) => insert('session_summaries', { ...row, ...fields }),
        poll: (fields) => insert('observations', { ...row, type: 'change', ...fields }),
        restartObserver() {
          row[link] = `observer-${++observers}`
          database.prepare(`UPDATE sdk_sessions SET ${link} = ? WHERE ${own} = ?`).run(row[link], id)
        },
      }
    },
  }
}
