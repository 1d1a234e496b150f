// claude-mem has a model write a summary of each turn, and observations along the way.
import { join } from 'node:path'
import { isObject, string } from '../../model/json.ts'
import { expandPath, folderFrom } from '../../system/environment.ts'
import { readObject, statOf } from '../../system/files.ts'
import type { NoteTaker } from '../client.ts'

const FOLDER = 'CLAUDE_MEM_DATA_DIR'

export const claudeMem: NoteTaker = {
  name: 'claude-mem',
  root(env) {
    const usual = join(env.home, '.claude-mem')
    const file = join(usual, 'settings.json')
    const settings = statOf(file)?.isFile() ? readObject(file) : undefined
    const moved = string((isObject(settings?.env) ? settings.env : settings)?.[FOLDER])
    return folderFrom(env, FOLDER) ?? (moved ? expandPath({ ...env, cwd: env.home }, moved) : usual)
  },
  workFolder: (root) => join(root, 'observer-sessions'),
  sources(root) {
    const path = join(root, 'claude-mem.db')
    return statOf(path) ? [{ path, format: 'database' }] : []
  },
  formats: {
    database: {
      kind: 'snapshot',
      shared: true,
      companions: ['-wal'],
      parser: async () => (await import('./database.ts')).database,
    },
  },
  readerVersion: 1,
}
