// The board in the daemon: agenttrail's routes, a component's history, and the event stream. See docs/http.md.

import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { type Context, Hono } from 'hono'
import { HEARTBEAT_MS } from '../../ui/events.ts'
import { eventStream, FRAME_GAP_MS, refusal } from '../../ui/http.ts'
import type { FeatureContext, Service } from '../feature.ts'
import { Answers } from './answers.ts'
import type { Board } from './board.ts'
import { Boards } from './boards.ts'
import { holderAmong } from './paths.ts'
import type { Model, Tick, UnknownRepository } from './types.ts'

/** A full model is large, and a build can reshape the tree all the time. */
const TREE_GAP_MS = 1000

export async function start(context: FeatureContext): Promise<Service> {
  const boards = new Boards(context)
  const stop = (): Promise<void> => boards.close()
  try {
    await boards.start()
  } catch (error) {
    await stop()
    throw error
  }
  return {
    routes: routesOf(boards, new Answers(context, boards), context.port),
    addFolder: (folder) => boards.add(folder),
    stop,
  }
}

function routesOf(boards: Boards, answers: Answers, port: number): Hono {
  const chosen =
    (answer: (context: Context, board: Board) => Response | Promise<Response>) => async (context: Context) => {
      const found = await boards.at(context.req.query('repo'))
      if (typeof found !== 'string') return answer(context, found)
      return context.json({ ok: false, error: found, repositories: boards.tabs } satisfies UnknownRepository, 404)
    }
  const lite = async (board: Board) => {
    const { tree: _tree, treeTruncated: _truncated, treeAbridged: _abridged, ...model } = await answers.model(board)
    return { ...model, project: board.project }
  }

  const events = (context: Context, board: Board): Response =>
    eventStream(context, (signal) => framesOf(answers, board, signal))

  function nudge(context: Context, chosenBoard: Board): Response {
    const { cwd, repo } = context.req.query()
    const checkouts = (cwd && !repo ? boards.all : [chosenBoard]).flatMap(({ checkouts }) => checkouts.present)
    // An agent is told only of the plan that it keeps itself.
    const holder = cwd ? holderAmong(checkouts)(cwd) : chosenBoard.checkouts.lead
    holder?.checkout.checkPlan()
    const stale = holder?.checkout.tick().planStale
    if (!stale?.stale) return context.text('')
    return context.text(`PLAN.md is ${stale.minutes} minutes behind the code. Bring its tasks up to date first.`)
  }

  async function history(context: Context, board: Board): Promise<Response> {
    const component = context.req.query('component')
    if (!component) return refusal(context, 400, 'name a component: /history?component=ID')
    const found = await answers.history(board, component)
    return found ? context.json(found) : refusal(context, 404, 'the plan has no such component')
  }

  const json = (value: (board: Board) => object) => chosen(async (context, board) => context.json(await value(board)))
  const settled = (value: (board: Board) => object) => json((board) => boards.settle([board]).then(() => value(board)))
  const whoami = async (context: Context): Promise<Response> => {
    const found = await boards.at(context.req.query('repo'), false)
    // This route needs no token, so it lists nothing and opens nothing.
    if (typeof found === 'string') return refusal(context, 404, 'this repository is not served')
    return context.json({ project: found.project, port, repoPath: found.root })
  }
  const model = (board: Board) => answers.model(board)
  const tree = (board: Board) => board.checkouts.lead.checkout.tree
  const ofAll = (value: () => object) => json(() => boards.settle(boards.all).then(value))
  const world = () => Promise.all(boards.all.map(lite))
  const tabs = () => boards.tabs
  const remove = async (context: Context, board: Board) =>
    context.req.query('repo')
      ? context.json(await boards.remove(board))
      : refusal(context, 400, 'name a repository: /repositories/remove?repo=PATH')
  return new Hono()
    .get('/whoami', whoami)
    .get('/model', settled(model))
    .get('/board-lite', settled(lite))
    .get('/world', ofAll(world))
    .get('/repositories', ofAll(tabs))
    .post('/repositories/remove', chosen(remove))
    .get('/tree', json(tree))
    .get('/events', chosen(events))
    .get('/nudge', chosen(nudge))
    .get('/history', chosen(history))
}

/** What one viewer is sent. Each frame is made when it is due, so a slow viewer skips states but never the last. */
async function* framesOf(answers: Answers, board: Board, signal: AbortSignal): AsyncGenerator<Model | Tick> {
  let shown = { any: -1, plan: '', tree: -1 }
  let treeDueAt = 0
  const wake = new EventTarget()
  const listener = (): boolean => wake.dispatchEvent(new Event('wake'))
  board.on('change', listener)
  signal.addEventListener('abort', listener)
  try {
    while (!signal.aborted && !board.isClosed) {
      board.checkPlan()
      const { revision: any, signatures } = board
      const { plan, tree } = signatures
      const isFirst = shown.any < 0
      const isFull = plan !== shown.plan || (tree !== shown.tree && Date.now() >= treeDueAt)
      if (isFull && !isFirst) treeDueAt = Date.now() + TREE_GAP_MS
      shown = { any, plan, tree: isFull ? tree : shown.tree }
      yield isFull ? answers.model(board) : answers.tick(board)
      if (!isFirst) await delay(FRAME_GAP_MS)
      if (board.revision !== shown.any || signal.aborted || board.isClosed) continue
      const timer = setTimeout(listener, tree === shown.tree ? HEARTBEAT_MS : treeDueAt - Date.now() + 1)
      await once(wake, 'wake')
      clearTimeout(timer)
    }
  } finally {
    board.off('change', listener)
  }
}
