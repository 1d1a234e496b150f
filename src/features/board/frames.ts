// What one viewer is sent. Each frame is made when it is due, so a slow viewer skips states but never the last.
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import type { Board } from './board.ts'
import type { Boards } from './boards.ts'
import { HEARTBEAT_MS, type Model, type Tick } from './types.ts'

const FRAME_GAP_MS = 200
/** A full model is large, and a build can reshape the tree all the time. */
const TREE_GAP_MS = 1000

export async function* framesOf(boards: Boards, board: Board, signal: AbortSignal): AsyncGenerator<Model | Tick> {
  let shown = { any: -1, plan: -1, tree: -1 }
  let treeDueAt = 0
  const wake = new EventTarget()
  const listener = (): boolean => wake.dispatchEvent(new Event('wake'))
  board.on('change', listener)
  signal.addEventListener('abort', listener)
  try {
    while (!signal.aborted && !board.isClosed) {
      board.checkPlan()
      const { any, plan, tree } = board.revision
      const isFirst = shown.any < 0
      const isFull = plan !== shown.plan || (tree !== shown.tree && Date.now() >= treeDueAt)
      if (isFull && !isFirst) treeDueAt = Date.now() + TREE_GAP_MS
      shown = { any, plan, tree: isFull ? tree : shown.tree }
      yield isFull ? boards.model(board) : boards.tick(board)
      if (!isFirst) await delay(FRAME_GAP_MS)
      if (board.revision.any !== shown.any || signal.aborted || board.isClosed) continue
      const timer = setTimeout(listener, tree === shown.tree ? HEARTBEAT_MS : treeDueAt - Date.now() + 1)
      await once(wake, 'wake')
      clearTimeout(timer)
    }
  } finally {
    board.off('change', listener)
  }
}
