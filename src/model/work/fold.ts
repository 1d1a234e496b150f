// Folds a fragment's events into records of its work, and into the little that its concerns need.

import type { SessionEvent } from '../events.ts'
import { LIMITS } from '../limits.ts'
import { absolute, storablePath } from '../paths.ts'
import { storable } from '../secrets.ts'
import { clip, oneLine } from '../text.ts'
import { moved, type OtherSide } from '../wsl.ts'
import { noteUndo, type Undo } from './checks/undo.ts'
import { verdictsOf } from './checks/verdicts.ts'
import { type PlannedCheck, planChecks } from './checks.ts'
import { commitsMade, type GitIntent, gitIntentOf, pullRequestNumber, pullRequestsOpened } from './commits.ts'
import { hasFailure, noteChecks, noteEdit, type WorkState } from './concerns.ts'
import { excerptOf } from './excerpt.ts'
import { keptLines } from './lines.ts'
import { noteAttempt, noteCommand, noteTurnEnd } from './loops.ts'
import { isProjectFile, nameInProject, needsChecking } from './project-files.ts'
import { type CommandRecord, type CommitRecord, type EditRecord, shortDigest, type WorkRecord } from './records.ts'
import { rewritesFiles } from './rewrites.ts'
import { parseScript } from './script.ts'
import { printsSecrets, storableCommand } from './secret-files.ts'
import { shellEditsIn } from './shell-edits.ts'

/** What a command's result will mean. It is stored with the summary, since the result may come in a later read. */
export interface RunningCommand {
  call: string
  digest: string
  at: number
  /** Its start, on one line. */
  command: string
  cwd?: string | undefined
  checks?: PlannedCheck[] | undefined
  git?: GitIntent | undefined
  /** When it went to the background. */
  endedAt?: number | undefined
  formats?: true | undefined
  /** It runs a formatter, or has git replace files. */
  rewrites?: true | undefined
  undo?: Undo | undefined
  printsSecrets?: true | undefined
  /** A file that it spells out an edit to, and that would outdate a check: if it succeeds, and if it fails. */
  edits?: { ok: string; failed?: string | undefined } | undefined
  copiedFrom?: string | undefined
}

export interface PendingWork {
  records: WorkRecord[]
  /** Those of `records` that a later event may complete, by call. */
  commands: Map<string, CommandRecord>
  proposals: Map<string, EditRecord[]>
}

export interface WorkSummary {
  cwd?: string | undefined
  otherSide?: OtherSide | undefined
  work?: Omit<WorkState, 'running'> & { running?: RunningCommand[] | undefined }
}

export const noWork = (): PendingWork => ({ records: [], commands: new Map(), proposals: new Map() })

/** With the proposed edits whose calls have no result yet. */
export function recordsToStore({ records, proposals }: PendingWork): WorkRecord[] {
  return records.concat(...proposals.values())
}

/** Whether the output of this command says something even when it succeeds. A parser may skip any other's. */
export function needsOutput(command: string): boolean {
  const script = parseScript(command.slice(0, LIMITS.editChars))
  return tellsByOutput(gitIntentOf(script), planChecks(script).checks)
}

const tellsByOutput = (git: GitIntent | undefined, checks: PlannedCheck[]): boolean =>
  git !== undefined || checks.some(({ passesWithCommand }) => !passesWithCommand)

type Event<Type> = Extract<SessionEvent, { type: Type }>

/** Whether the file changed during a command that rewrites files, so that this may be no work of the session's. */
export function wasRewritten({ work }: WorkSummary, { id, byShell }: Event<'fileWritten'>): boolean {
  return !!byShell && !!id && !!work?.running?.some(({ call, rewrites }) => rewrites && call === shortDigest(id))
}

/** Gives the excerpt of a failed command's output, for the search to index. */
export function foldWork(work: PendingWork, summary: WorkSummary, event: SessionEvent, at: number): string | undefined {
  switch (event.type) {
    case 'commandRun':
      startCommand(work, summary, event, at)
      break
    case 'commandEnded':
      return endCommand(work, summary, event, at)
    case 'editProposed': {
      const record = editRecord(summary, event, at)
      record.basis = 'proposed'
      work.proposals.set(record.call, [...(work.proposals.get(record.call) ?? []), record])
      break
    }
    case 'fileWritten':
    case 'fileDeleted':
      addEdit(work, summary, event, at)
      break
    case 'committed': {
      const { id, sha, subject = null, copiedFrom } = event
      if (/^[\da-f]{7,64}$/.test(sha)) addCommit(work, { call: shortDigest(id), at, copiedFrom }, at, sha, subject)
      break
    }
    case 'pullRequestOpened':
      addPullRequest(work, { call: shortDigest(event.id), copiedFrom: event.copiedFrom }, at, event.url)
      break
    case 'prompt':
      // The user has had a say, so what the agent repeats from here is a new attempt.
      if (summary.work?.repeats) summary.work.repeats = undefined
      break
    case 'turnEnded':
      work.proposals.clear()
      if (summary.work?.repeats) noteTurnEnd(summary.work)
      break
  }
  return undefined
}

const brief = (text: string): string => oneLine(storable(text, LIMITS.detailChars))

function startCommand(work: PendingWork, summary: WorkSummary, event: Event<'commandRun'>, at: number): void {
  const { id, copiedFrom } = event
  const command = storableCommand(event.command, LIMITS.commandChars)
  // Of the masked text, or a password could be found by trying.
  const digest = shortDigest(command)
  const call = shortDigest(id ?? `${digest} ${event.estimated ? '' : event.at}`)
  const folder = event.cwd ? storablePath(absolute(summary.cwd, event.cwd)) : summary.cwd
  const cwd = folder === summary.cwd ? undefined : folder
  const script = parseScript(event.command.slice(0, LIMITS.editChars))
  // A command's words name paths as the side of WSL that ran it does.
  const recorded = summary.otherSide?.cwd
  const here = (path: string): string => absolute(folder, moved(path, recorded, summary.cwd))
  const plan = planChecks(script, recorded ?? summary.cwd, folder && moved(folder, summary.cwd, recorded))
  const checks = plan.checks.length > 0 ? plan.checks : undefined
  const record: CommandRecord = {
    type: 'command',
    call,
    digest,
    at,
    command,
    cwd,
    copiedFrom,
    result: id === undefined ? undefined : 'unfinished',
    checks: checks?.map(({ kind, name }) => [kind, name, null]),
  }
  work.records.push(record)

  let edits: RunningCommand['edits']
  for (const { path, change, movedFrom, removedBy, survivesFailure } of event.byUser ? [] : shellEditsIn(script)) {
    const edit = editRecord(summary, { path: here(path), change, copiedFrom }, at)
    if (removedBy === 'rm' && !isProjectFile(edit.path, summary.cwd)) continue
    if (removedBy) edit.isDeleted = true
    if (movedFrom) edit.movedFrom = storablePath(here(movedFrom))
    work.records.push({ ...edit, call, basis: survivesFailure ? 'spelledFirst' : 'spelled' })
    // Nothing here tells whether `rm` only tidied up after a trial.
    if (removedBy === 'rm' || !needsChecking(edit.path, summary.cwd)) continue
    const ok = nameInProject(edit.path, summary.cwd)
    edits = { ok, failed: survivesFailure ? ok : edits?.failed }
  }
  if (id === undefined) {
    // No result will come.
    if (copiedFrom || !(edits || checks)) return
    summary.work ??= {}
    if (edits) noteEdit(summary.work, edits.ok, at)
    noteChecks(summary.work, verdictsOf(plan.checks, { result: 'unfinished' }), { at })
    return
  }
  work.commands.set(call, record)
  const git = gitIntentOf(script, brief)
  event.needsOutput = tellsByOutput(git, plan.checks) || (checks !== undefined && hasFailure(summary.work))
  const running = {
    call,
    digest,
    at,
    command: oneLine(clip(command, LIMITS.detailChars)),
    cwd,
    checks,
    git,
    formats: plan.formats || undefined,
    rewrites: rewritesFiles(script) || undefined,
    undo: plan.undo,
    printsSecrets: printsSecrets(event.command) || undefined,
    edits,
    copiedFrom,
  }
  summary.work ??= {}
  const others = summary.work.running?.filter((each) => each.call !== call) ?? []
  summary.work.running = [...others.slice(1 - LIMITS.openTools), running]
}

function endCommand(
  work: PendingWork,
  summary: WorkSummary,
  event: Event<'commandEnded'>,
  at: number,
): string | undefined {
  const { id, result, exitCode, output = '' } = event
  const call = shortDigest(id)
  const state = summary.work
  const running = state?.running?.find((each) => each.call === call)
  if (!state || !running) return undefined
  // One that is unfinished may have gone to the background, and end later.
  if (result !== 'unfinished') {
    const left = state.running?.filter((each) => each !== running)
    state.running = left?.length ? left : undefined
  }
  const { digest, copiedFrom, git } = running
  running.endedAt ??= at
  const verdicts = running.checks
    ? verdictsOf(running.checks, { result: result ?? 'unfinished', exitCode, output: event.output })
    : []
  const hasFailed = result === 'failed' || verdicts.some(({ passed }) => passed === false)
  const excerpt = (hasFailed && !running.printsSecrets && excerptOf(output)) || undefined

  const started = work.commands.get(call)
  const record: CommandRecord = started ?? { type: 'command', call, digest, at: running.at, copiedFrom }
  if (!started) work.records.push(record)
  record.result = result
  record.exitCode = Number.isInteger(exitCode) ? exitCode : undefined
  record.output = excerpt
  record.checks = verdicts.length > 0 ? verdicts.map(({ kind, name, passed }) => [kind, name, passed]) : undefined
  record.endedAt = record.checks && running.endedAt
  if (running.undo && result !== 'unfinished' && result !== 'refused') record.undo = running.undo

  if (git && result !== 'refused') {
    for (const { sha, subject, folder, isDoubtful, amends } of commitsMade(git, result === 'ok', event.output)) {
      if (!sha && result !== 'ok' && result !== 'failed') continue
      const named = folder && moved(folder, summary.otherSide?.cwd, summary.cwd)
      const cwd = named ? storablePath(absolute(running.cwd ?? summary.cwd, named)) : running.cwd
      addCommit(work, { ...running, cwd, isDoubtful, amends }, at, sha, subject)
    }
    for (const url of pullRequestsOpened(git, output)) addPullRequest(work, running, at, url)
  }
  if (copiedFrom) return undefined
  if (result === 'unfinished' || result === 'refused') return excerpt
  const edited = running.edits?.[result ?? 'ok']
  if (edited) noteEdit(state, edited, running.at)
  if (running.formats) state.formattedAt = running.at
  if (running.undo) noteUndo(state, running.undo, running.at)
  noteChecks(state, verdicts, running, output)
  if (!result) return excerpt
  const failure = hasFailed ? (running.printsSecrets ? `${output.length}` : (excerpt ?? '')) : undefined
  noteCommand(state, { digest, command: running.command, exitCode: record.exitCode, at, failure })
  return excerpt
}

type Edited = Pick<Event<'fileWritten'>, 'id' | 'path' | 'change' | 'estimated' | 'copiedFrom'>

function editRecord({ cwd }: WorkSummary, event: Edited, at: number): EditRecord {
  const { id, change, copiedFrom } = event
  const path = storablePath(absolute(cwd, event.path))
  const call = shortDigest(id ?? (event.estimated ? '' : `${at}`))
  const record: EditRecord = { type: 'edit', call, at, path, copiedFrom }
  return change ? Object.assign(record, keptLines(path, change)) : record
}

function addEdit(
  work: PendingWork,
  summary: WorkSummary,
  event: Event<'fileWritten' | 'fileDeleted'>,
  at: number,
): void {
  let record = editRecord(summary, event, at)
  const proposals = work.proposals.get(record.call) ?? []
  // A result may spell the path in another way than its call did.
  const isLone = proposals.length === 1 && event.type === 'fileWritten'
  const index = isLone ? 0 : proposals.findIndex(({ path }) => path === record.path)
  const [proposal] = index < 0 ? [] : proposals.splice(index, 1)
  if (proposal && !event.change) record = Object.assign(proposal, record, { basis: undefined })
  if (event.type === 'fileDeleted') record.isDeleted = true
  else if (event.movedFrom) record.movedFrom = storablePath(absolute(summary.cwd, event.movedFrom))
  if (event.type === 'fileWritten' && event.isNew) record.isNew = true
  if (event.byShell) record.basis = 'seen'
  work.records.push(record)
  if (event.copiedFrom) return
  summary.work ??= {}
  if (record.basis !== 'seen') noteAttempt(summary.work)
  if (needsChecking(record.path, summary.cwd)) noteEdit(summary.work, nameInProject(record.path, summary.cwd), at)
}

type Call = Pick<RunningCommand, 'call' | 'copiedFrom'>

function addCommit(
  work: PendingWork,
  {
    call,
    copiedFrom,
    cwd,
    at: since,
    isDoubtful,
    amends,
  }: Call & Pick<CommitRecord, 'at' | 'cwd' | 'isDoubtful' | 'amends'>,
  at: number,
  sha: string | null,
  subject: string | null,
): void {
  work.records.push({
    type: 'commit',
    call,
    at,
    since,
    cwd,
    sha,
    subject: subject && brief(subject),
    copiedFrom,
    isDoubtful,
    amends,
  })
}

function addPullRequest(work: PendingWork, { call, copiedFrom }: Call, at: number, url: string): void {
  const number = pullRequestNumber(url)
  if (number) work.records.push({ type: 'pullRequest', call, at, number, url: brief(url), copiedFrom })
}
