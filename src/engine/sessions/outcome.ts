// What came of a session's work, with what its text still tells where results were not kept.
import { copies, type Fragment, subagentFragments } from '../../model/merge.ts'
import { absolute } from '../../model/paths.ts'
import { planChecks } from '../../model/work/checks.ts'
import { gitIntentOf } from '../../model/work/commits.ts'
import type { CommitRecord, WorkRecord } from '../../model/work/records.ts'
import { checksOf, commitsIn, editsIn, filesOf, pullRequestsIn } from '../../model/work/resolve.ts'
import { parseScript } from '../../model/work/script.ts'
import type { Work } from '../../model/work/work.ts'
import { fragmentEntries } from '../store/chunks.ts'
import { fragmentsOf } from '../store/fragments.ts'
import type { SessionRow } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { hasWork } from '../store/work.ts'

/** `kept` are its own records. Its commits are as recorded: `commitsNow` completes them. */
export function workOf(
  store: Store,
  row: SessionRow,
  kept: WorkRecord[],
): Omit<Work, 'commits'> & { commits: CommitRecord[] } {
  const cwd = row.cwd ?? undefined
  const unkept = unkeptRecords(store, fragmentsOf(store, row.key))
  const records = [...kept, ...unkept].sort((a, b) => a.at - b.at)
  const [edits, commits] = [editsIn(records, cwd), commitsIn(records)]
  return {
    files: filesOf(edits),
    commits: [...commits, ...unseenCommits(records, commits, cwd)],
    pullRequests: pullRequestsIn(records),
    checks: checksOf(records, edits, cwd),
    isPartial: unkept.length > 0 || (row.source === null && kept.length === 0),
  }
}

/** The commands and writes in the text of a source that was gone before perch kept any work. */
function unkeptRecords(store: Store, fragments: Fragment[]): WorkRecord[] {
  const recorded = [...copies(fragments, 'transcript').slice(0, 1), ...subagentFragments(fragments)]
  const sources = recorded.length > 0 ? recorded : copies(fragments, 'hooks')
  return sources.flatMap(({ key, role, agent, summary: { cwd } }) => {
    if (copies(fragments, role, agent).some((copy) => hasWork(store, copy.key))) return []
    return fragmentEntries(store, key).flatMap(([kind, at, text], index): WorkRecord | [] => {
      const call = `${key} ${index}`
      if (kind === 'file') return { type: 'edit', call, at, path: absolute(cwd, text) }
      if (kind !== 'command') return []
      const { checks } = planChecks(parseScript(text), cwd)
      return {
        type: 'command',
        call,
        at,
        digest: '',
        command: text,
        checks: checks.map(({ kind, name }) => [kind, name, null]),
      }
    })
  })
}

/** Those that a command was to make, where the record lacks its end or what it printed, as of a job in the background. */
function unseenCommits(records: WorkRecord[], known: CommitRecord[], cwd: string | undefined): CommitRecord[] {
  const told = new Set(known.map(({ call }) => call))
  return records.flatMap((record) => {
    if (record.type !== 'command' || told.has(record.call)) return []
    const { call, at, command = '', result, output, isUntimed } = record
    if (result === 'ok' || result === 'refused' || (result === 'failed' && output)) return []
    return (gitIntentOf(parseScript(command))?.commits ?? []).map(({ subject, folder, amends }) => ({
      ...{ type: 'commit', call, at, since: at, sha: null, subject, amends, isDoubtful: true, isUnseen: true },
      ...{ cwd: folder ? absolute(record.cwd ?? cwd, folder) : record.cwd, ...(isUntimed && { isUntimed }) },
    }))
  })
}
