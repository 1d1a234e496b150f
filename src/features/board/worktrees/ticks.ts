// Whose each tick is. A worktree's ticks are remembered with their evidence, which follows them through a merge.
import { logOnce, messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { FeatureContext } from '../../feature.ts'
import type { Plan } from '../plan/plan.ts'
import { evidenceOf } from '../state/tasks.ts'
import type { TaskNode } from '../types.ts'
import { tasksOf, tickedIn } from './changes.ts'
import type { Checkouts, Entry } from './checkouts.ts'
import { hasCommit, NO_HISTORY, readHistory, stagedPlan, TRUNK_HEAD } from './history.ts'
import { headOf } from './list.ts'
import { isSameTick, type Memory, type WorktreeTick } from './memory.ts'

/** A write may be reported a little after the merge that took it along. */
const LATE_REPORT_MS = 5000
/** Git changes a checkout's files a moment before its HEAD. */
const SWITCH_MS = 1000

export class Ticks {
  readonly #context: FeatureContext
  readonly #checkouts: Checkouts
  readonly #memory: Memory
  readonly #logError: (error: unknown) => void
  /** Whether git tracks the lead's plan, by the plan that it was asked about. */
  readonly #isTracked = new WeakMap<Plan, boolean>()
  #isFirst = true

  constructor(context: FeatureContext, checkouts: Checkouts, memory: Memory) {
    this.#context = context
    this.#checkouts = checkouts
    this.#memory = memory
    this.#logError = logOnce(context.log)
  }

  /** False when git was at work, so that it has to be called again. */
  async update(): Promise<boolean> {
    const { present, trunk } = this.#checkouts
    const startedAt = this.#context.now()
    // Taken first: a tick that comes to the trunk later may be in a worktree's commit that has not been read.
    const trunkPlan = trunk?.checkout.tracker.plan.plan
    const branches = present.filter(
      (entry) => entry !== trunk && entry.checkout.tracker.plan.hasText && !this.#checkouts.sharesPlan(entry),
    )
    for (const entry of present) if (entry.read && !branches.includes(entry)) entry.changes = []
    const read: Entry[] = []
    let isAtRest = !trunk?.head.isLocked
    for (const entry of branches.filter(({ head }) => !head.isMerging)) {
      if (await this.#read(entry)) read.push(entry)
      else isAtRest = false
    }
    for (const entry of read) this.#remember(entry)
    for (const entry of read) if (entry.read) await this.#trace(entry, entry.read.plan.plan, startedAt)
    for (const entry of read) this.#remember(entry)
    if (trunk && trunkPlan && isAtRest) await this.#trace(trunk, trunkPlan, startedAt)
    await this.#creditSharers()
    this.#updateOrigins()
    this.#memory.ticks.splice(0, this.#memory.ticks.length - LIMITS.worktreeTicks)
    this.#isFirst &&= !isAtRest
    return isAtRest
  }

  /** What a merge brought to a ticked task of this checkout, in place of what was seen there. */
  mergedEvidence(entry: Entry, task: string): Pick<TaskNode, 'evidence' | 'tickedIn'> | undefined {
    const origin = entry.record.origins.find(([id]) => id === task)?.[1]
    if (origin) return { evidence: origin.evidence, tickedIn: origin.name }
    const mayBeMerged = origin === undefined && entry === this.#checkouts.trunk && this.#ticksOf(task).length > 0
    return mayBeMerged ? { evidence: 'unknown' } : undefined
  }

  /** Undefined where only the plan's history can tell. */
  isUnmerged({ name }: Entry, task: string): boolean | undefined {
    const tick = this.#tickOf(task, name)
    if (!tick) return undefined
    return tick.mergedAt === null ? tick.commit !== null || undefined : false
  }

  /** From the boards of format 1, which did not tell a tick from a merge of one. So only one that a single board saw. */
  adopt(removed: Entry[]): void {
    const own = this.#checkouts.main.checkout.tracker.state.tasks
    const seen = removed.flatMap(({ name, checkout }) =>
      [...checkout.tracker.state.tasks].flatMap(([task, record]): WorktreeTick | [] => {
        const wasSeenTicked = record.status === 'done' && record.until === null
        return wasSeenTicked
          ? { task, name, evidence: evidenceOf(record, true), commit: null, at: 0, mergedAt: null }
          : []
      }),
    )
    const isOnly = (tick: WorktreeTick): boolean => seen.every((each) => each === tick || each.task !== tick.task)
    const isProven = ({ task }: WorktreeTick): boolean =>
      own.get(task)?.status === 'done' && own.get(task)?.seen === true
    this.#memory.ticks.push(...seen.filter((tick) => isOnly(tick) && !isProven(tick)))
  }

  /** Git is asked only when the worktree's HEAD has moved, or the trunk's has and the worktree is ahead of it. */
  async #read(entry: Entry): Promise<boolean> {
    const { root: folder, top, head, read } = entry
    if (head.isLocked) return false
    const { plan } = entry.checkout.tracker
    const trunkHead = (this.#checkouts.trunk ?? this.#checkouts.main).head.signature
    if (read?.head === head.signature && (read.trunkHead === trunkHead || entry.changes.length === 0)) {
      entry.read = { ...read, plan }
      return true
    }
    const history = await this.#ask(NO_HISTORY, readHistory(this.#context.env(), { top, folder, branch: head.branch }))
    const after = headOf(top)
    if (after.signature !== head.signature || after.isLocked) return false
    entry.read = { plan, history, head: head.signature, trunkHead }
    // The trunk may have taken a tick and undone it while perch was not running.
    for (const task of history.bases.flatMap((base) => [...tickedIn(base)])) {
      const tick = this.#tickOf(task, entry.name)
      if (!tick?.commit || tick.mergedAt !== null) continue
      const isMerged = await this.#ask(false, hasCommit(this.#context.env(), folder, tick.commit, TRUNK_HEAD))
      if (isMerged) tick.mergedAt = this.#context.now()
    }
    return true
  }

  /** Notes the ticks that were made in a worktree, and drops those that it has taken back. */
  #remember({ name, head, read, record, checkout }: Entry): void {
    if (read?.head !== head.signature) return
    const now = this.#context.now()
    const { ticks } = this.#memory
    const { bases, committed } = read.history
    const origins = new Map(record.origins)
    const inBase = new Set(bases.flatMap((base) => [...tickedIn(base)]))
    for (const { id: task, status } of tasksOf(read.plan.plan)) {
      let tick = this.#tickOf(task, name)
      if (status !== 'done') {
        if (tick && now - (read.plan.savedAt ?? 0) > SWITCH_MS) ticks.splice(ticks.indexOf(tick), 1)
        continue
      }
      if (!tick && (committed.has(task) || origins.get(task) === null)) {
        tick = { task, name, evidence: 'unknown', commit: null, at: now, mergedAt: inBase.has(task) ? now : null }
        ticks.push(tick)
      }
      if (!tick) continue
      tick.commit = committed.get(task) ?? tick.commit
      const evidence = checkout.evidenceOf(task)
      const isOpen = tick.evidence === 'unknown' || now - (tick.mergedAt ?? now) < LATE_REPORT_MS
      // A checkout of another branch and back loses what was seen, but does not undo it.
      if (isOpen && evidence !== 'unknown' && tick.evidence !== 'seen') tick.evidence = evidence
    }
  }

  /** Decides, once for each ticked task of a checkout, whether a merge brought the tick. */
  async #trace(entry: Entry, plan: Plan, startedAt: number): Promise<void> {
    if (tasksOf(plan).length === 0) return
    const isTrunk = entry === this.#checkouts.trunk
    const done = tickedIn(plan)
    const { bases, committed } = (!isTrunk && entry.read?.history) || NO_HISTORY
    // With no history, a copy of the lead's plan has ticks that are not its own.
    const lead = this.#checkouts.lead
    const before = bases.length > 0 || isTrunk || entry === lead ? bases : [lead.checkout.tracker.plan.plan]
    const inherited = new Set(before.flatMap((base) => [...tickedIn(base)]))
    const origins = new Map(entry.record.origins.filter(([task]) => done.has(task)))
    let staged: Promise<Plan | undefined> | undefined
    for (const task of done) {
      if (origins.has(task) || inherited.has(task)) continue
      const others = this.#ticksOf(task).filter(({ name }) => isTrunk || (name !== entry.name && !committed.has(task)))
      if (others.length > 0) staged ??= this.#ask(undefined, stagedPlan(this.#context.env(), entry.root))
      // Whatever git merges, it also stages.
      const index = others.length > 0 ? await staged : undefined
      const origin = index && !tickedIn(index).has(task) ? undefined : await this.#likeliest(entry, others, startedAt)
      if (origin && isTrunk) origin.mergedAt ??= this.#context.now()
      origins.set(task, origin ? { ...origin } : null)
    }
    entry.record.origins = [...origins]
  }

  /** A squash or a rebase leaves no commit to go by. Then it is enough that the worktree was seen to tick it first. */
  async #likeliest(entry: Entry, ticks: WorktreeTick[], startedAt: number): Promise<WorktreeTick | undefined> {
    const contained: WorktreeTick[] = []
    for (const tick of ticks) {
      const { commit } = tick
      if (commit && (await this.#ask(false, hasCommit(this.#context.env(), entry.root, commit)))) contained.push(tick)
    }
    const earlier = entry === this.#checkouts.trunk ? ticks.filter(({ at }) => !this.#isFirst || at < startedAt) : []
    const choices = [earlier, earlier.filter(({ commit }) => commit), contained].flat()
    // One that was merged before belongs to an earlier time that the task was done.
    return choices.findLast(({ mergedAt }) => (mergedAt ?? startedAt) >= startedAt) ?? choices.at(-1)
  }

  /** Where git does not track the plan, agents in worktrees tick the lead's own file. */
  async #creditSharers(): Promise<void> {
    const { lead, present } = this.#checkouts
    const sharers = present.filter((entry) => this.#checkouts.sharesPlan(entry))
    if (sharers.length === 0) return
    const { plan } = lead.checkout.tracker.plan
    for (const origin of lead.record.origins) {
      const [task, tick] = origin
      const isOpen = !tick && lead.checkout.evidenceOf(task) !== 'seen'
      const worker = isOpen && sharers.find(({ checkout }) => checkout.evidenceOf(task) === 'seen')
      if (!worker) continue
      if (!this.#isTracked.has(plan)) {
        this.#isTracked.set(plan, !!(await this.#ask(undefined, stagedPlan(this.#context.env(), lead.root))))
      }
      if (this.#isTracked.get(plan)) return
      const at = this.#context.now()
      origin[1] = { task, name: worker.name, evidence: 'seen', commit: null, at, mergedAt: at }
    }
  }

  #updateOrigins(): void {
    for (const [task, origin] of this.#checkouts.present.flatMap(({ record }) => record.origins)) {
      const tick = origin && this.#tickOf(task, origin.name)
      if (origin && tick?.at === origin.at) origin.evidence = tick.evidence
    }
  }

  #tickOf(task: string, name: string): WorktreeTick | undefined {
    return this.#memory.ticks.find((tick) => isSameTick(tick, { task, name }))
  }

  #ticksOf(task: string): WorktreeTick[] {
    return this.#memory.ticks.filter((tick) => tick.task === task)
  }

  /** The board goes on without git, and the log says why. */
  #ask<Answer>(otherwise: Answer, question: Promise<Answer>): Promise<Answer> {
    return question.catch((error) => {
      this.#logError(`cannot compare the plans of ${this.#checkouts.main.root}: ${messageOf(error)}`)
      return otherwise
    })
  }
}
