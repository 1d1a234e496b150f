// agenttrail's routes, and a component's history: docs/http.md.
import { type Context, Hono } from 'hono'
import { streamSSE } from 'hono/streaming'
import { parseObject } from '../../model/json.ts'
import { refusal } from '../../ui/http.ts'
import type { Board } from './board.ts'
import type { Boards } from './boards.ts'
import { framesOf } from './frames.ts'
import { locator } from './place.ts'

export function boardRoutes(boards: Boards): Hono {
  const chosen = (answer: (context: Context, board: Board) => Response | Promise<Response>) => (context: Context) => {
    const board = boards.at(context.req.query('repo'))
    return board ? answer(context, board) : refusal(context, 404, 'this repository is not served')
  }
  const lite = async (board: Board) => {
    const {
      tree: _tree,
      treeTruncated: _truncated,
      treeAbridged: _abridged,
      ...model
    } = await boards.settledModel(board)
    return { ...model, project: board.project }
  }

  function events(context: Context, board: Board): Response {
    return streamSSE(context, async (stream) => {
      const viewer = new AbortController()
      stream.onAbort(() => viewer.abort())
      for await (const frame of framesOf(boards, board, viewer.signal)) {
        await stream.writeSSE({ data: JSON.stringify(frame) })
      }
    })
  }

  async function hook(context: Context, board: Board): Promise<Response> {
    const payload = parseObject(await context.req.text())
    if (payload) boards.post(payload, context.req.query('repo') ? [board] : boards.all)
    return context.body(null, 200)
  }

  function nudge(context: Context, chosenBoard: Board): Response {
    const { cwd, repo } = context.req.query()
    const holds = ({ root }: Board): boolean => !cwd || locator(root, cwd)(cwd) !== undefined
    const candidates = (cwd && !repo ? boards.all : [chosenBoard]).filter(holds)
    const stale = candidates.map((board) => board.tick().planStale).find((each) => each.stale)
    if (!stale) return context.text('')
    return context.text(`PLAN.md is ${stale.minutes} minutes behind the code. Bring its tasks up to date first.`)
  }

  async function history(context: Context, board: Board): Promise<Response> {
    const component = context.req.query('component')
    if (!component) return refusal(context, 400, 'name a component: /history?component=ID')
    const found = await boards.history(board, component)
    return found ? context.json(found) : refusal(context, 404, 'the plan has no such component')
  }

  const json = (value: (board: Board) => object) => chosen(async (context, board) => context.json(await value(board)))
  const whoami = ({ project, root }: Board) => ({ project, port: boards.port, repoPath: root })
  const model = (board: Board) => boards.settledModel(board)
  const tree = (board: Board) => board.tree
  const world = () => Promise.all(boards.all.map(lite))
  return new Hono()
    .get('/whoami', json(whoami))
    .get('/model', json(model))
    .get('/board-lite', json(lite))
    .get('/world', json(world))
    .get('/tree', json(tree))
    .get('/events', chosen(events))
    .get('/nudge', chosen(nudge))
    .get('/history', chosen(history))
    .post('/hook', chosen(hook))
}
