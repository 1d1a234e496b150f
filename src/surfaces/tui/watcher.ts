// A process beside the screen, which indexes and watches. Its reading, and its waits for the store, never delay a key.
import { updateIndex } from '../../engine/ingest/indexing.ts'
import type { Live } from '../../engine/live/live-session.ts'
import { poll } from '../../engine/live/poll.ts'
import { openPerch } from '../../engine/perch.ts'
import { messageOf } from '../../model/errors.ts'
import { currentEnvironment } from '../../system/environment.ts'

declare const PERCH_VERSION: string
declare const PERCH_BUILD: string

export interface News {
  /** Hidden ones too. */
  open?: Live[]
  indexing?: number
  isCurrent?: true
  problem?: string
}

const NEWS_EVERY_MS = 500

const tell = (news: News): void => void process.send?.(news)
const tellOpen = (open: Live[]): void => tell({ open: open.map((live) => ({ ...live, fragments: [] })) })
const complain = (error: unknown): void => tell({ problem: messageOf(error) })

async function watch(): Promise<void> {
  const perch = openPerch(await currentEnvironment(__dirname, PERCH_VERSION, PERCH_BUILD))
  const look = async (): Promise<void> => tellOpen((await poll(perch)).all)
  await look()

  let indexing = 0
  const timer = setInterval(() => {
    tell({ indexing })
    look().catch(complain)
  }, NEWS_EVERY_MS)
  const { problems } = await updateIndex(perch, {
    onProgress: ({ bytes, totalBytes }) => {
      indexing = bytes / totalBytes
    },
  }).finally(() => {
    clearInterval(timer)
    tell({ isCurrent: true })
  })
  if (problems[0]) complain(`Could not read ${problems[0].path}: see \`perch doctor\`.`)

  const monitor = new (await import('../../engine/live/monitor.ts')).Monitor(perch, complain)
  monitor.onChange(() => tellOpen(monitor.all))
  process.on('message', monitor.wake)
  await monitor.refresh()
}

// By a signal, since `exit` would stop the readers' threads inside SQLite.
process.on('disconnect', () => process.kill(process.pid))
watch().catch(complain)
