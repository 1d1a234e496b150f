// A made-up review, as the views take it.
import { AT, CWD, ID } from './claude.js'

export const fileIn = (name, more) => ({ path: `${CWD}/${name}`, added: 1, removed: 0, isDeleted: false, ...more })

export const checkOf = (name, passed, more) => ({
  ...{ command: name, name, kind: 'tests', passed, at: AT, editedSince: false, output: null },
  ...more,
})

export const editIn = (name, more) => ({
  ...{ ...fileIn(name), call: 'c', at: AT, how: 'edit', diff: '@@\n+line' },
  ...{ isCut: false, isWhole: false, movedFrom: null, ...more },
})

export const reviewWith = (more) => ({
  ...{ client: 'claude', id: ID, label: null, title: 'Fix it', cwd: CWD, projectPath: CWD, worktree: null },
  ...{ branch: 'main', updatedAt: AT, source: '/a.jsonl', state: 'idle', detail: 'completed', unseen: true },
  ...{ failure: null, concerns: [], asked: ['Fix it'], promptCount: 1, says: 'Fixed.', uncommitted: [] },
  ...{ edits: [], checks: [], commits: [], pullRequests: [], todos: [], ...more },
})
