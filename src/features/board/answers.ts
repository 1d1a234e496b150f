// What the routes say of one board: its model, a tick of it, and a component's history.

import { randomBytes } from 'node:crypto'
import { hooksInstalled } from '../../engine/hooks/install.ts'
import type { FeatureContext } from '../feature.ts'
import type { Board } from './board.ts'
import type { Boards } from './boards.ts'
import { writersOf } from './sessions.ts'
import { lintsOf } from './state/view.ts'
import type { History, Model, Tick } from './types.ts'

export class Answers {
  readonly #context: FeatureContext
  readonly #boards: Boards
  readonly #session = { id: randomBytes(4).toString('hex'), startedAt: new Date().toISOString() }

  constructor(context: FeatureContext, boards: Boards) {
    this.#context = context
    this.#boards = boards
  }

  tick(board: Board): Tick {
    return { ...board.tick(), repositories: this.#boards.tabs }
  }

  async model(board: Board): Promise<Model> {
    const { port, isDemo, env } = this.#context
    const { checkouts } = board
    const hasHooks = !checkouts.missing && (await hooksInstalled(env(), checkouts.lead.root).catch(() => false))
    const tick = this.tick(board)
    const {
      partial: _,
      touched: _touched,
      compRecent: _recent,
      overlays: _overlays,
      taskEvidence: _seen,
      ...shared
    } = tick
    const { lead, main } = checkouts
    const loaded = lead.checkout.tracker.plan
    const { title, warnings, decisions } = loaded.plan
    return {
      ...{ ...shared, ...lead.checkout.tree, port, repoPath: board.root, demo: isDemo },
      session: { ...this.#session, project: board.project },
      boards: this.#boards.all.map((each) => ({ port, project: each.project, self: each === board })),
      ...{ plan: board.nodes(tick), planWorktree: lead === main ? null : lead.root },
      ...{ planTitle: title ?? '', hasPlan: loaded.hasText, planMtime: loaded.savedAt },
      ...{ warnings, decisions, lints: lintsOf(loaded), cycles: board.cycles },
      hooksInstalled: hasHooks || shared.runs.some(({ source }) => source.startsWith('hook')),
    }
  }

  /** By the component's globs as they are today. Undefined when no checkout's plan has such a component. */
  async history(board: Board, component: string): Promise<History | undefined> {
    board.checkPlan()
    const { all, lead } = board.checkouts
    const ids = [...lead.checkout.tracker.plan.plan.components, ...all.flatMap(({ changes }) => changes)]
    if (!ids.some(({ id }) => id === component)) return undefined
    const nameOf = board.namer()
    const sessions = await writersOf(this.#context.sessions, board.checkouts.lead.root, (session, path) => {
      const named = nameOf(session, path)
      return named?.plan.claims(named.file).includes(component) ? named.file : undefined
    })
    return { component, sessions }
  }
}
