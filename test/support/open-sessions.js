// Open sessions as plain data, for what only draws them.
export const NOW = new Date(2026, 3, 13, 10).getTime()

export const openSession = (fields = {}) => ({
  ...{ client: 'claude', id: `id-${fields.number ?? 1}`, number: 1, title: 'Title', updatedAt: NOW, since: NOW - 5000 },
  ...{ project: 'shop', projectPath: '/shop', cwd: '/shop', branch: 'main', currentBranch: null, worktree: null },
  ...{ state: 'idle', detail: null, unseen: false, failure: null, asks: null, doing: null, snoozedUntil: null },
  ...{ evidence: [], concerns: [], ...fields },
})

export const WAITING = { state: 'waiting', detail: 'permission', asks: 'Bash: make' }
export const DONE = { detail: 'completed', unseen: true, doing: 'All green.' }
export const FAILED = {
  ...{ detail: 'failed', unseen: true },
  failure: { kind: 'usageLimit', message: 'You have hit your limit', resetsAt: null },
}
export const WORKING = { state: 'working', doing: 'Edit: cart.ts' }
export const SNOOZED = { ...WAITING, snoozedUntil: NOW + 30 * 60_000 }

export const inWorktree = (branch, worktree = `/trees/${branch}`) => ({ currentBranch: branch, worktree })

/** Ten sessions, most urgent first, in worktrees whose long branch names differ only at their ends. */
export const tenSessions = () =>
  [WAITING, WAITING, FAILED, DONE, DONE, WORKING, WORKING, WORKING, {}, SNOOZED].map((fields, at) =>
    openSession({
      ...{ number: at + 1, title: `Task ${at + 1} of a long and busy day`, ...fields },
      ...inWorktree(`feature/checkout-redesign-for-mobile-${(at % 5) + 1}`),
    }),
  )
