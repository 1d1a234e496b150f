// Runs the screen: input and updates change the state, and what the state lacks is then read and drawn.

import { type ChildProcess, spawn } from 'node:child_process'
import { join } from 'node:path'
import type { SessionApi, Update } from '../../engine/api.ts'
import type { Engine } from '../../engine/engine.ts'
import { sessionsOver } from '../../engine/stream/client.ts'
import type { Opened } from '../../features/resume/public.ts'
import { Failure, Outdated, warningLines } from '../../model/errors.ts'
import { lastName } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { checkoutOf } from '../../system/git.ts'
import { type InputEvent, readInput } from '../../ui/terminal/input.ts'
import { paletteFor } from '../../ui/terminal/palette.ts'
import { Screen } from '../../ui/terminal/screen.ts'
import { draw } from './draw.ts'
import { textOf } from './field.ts'
import { listingOf, previewOf } from './sessions.ts'
import { type Action, initialState, layoutOf, reviewSize, selectedRow } from './state.ts'
import { withTracedCommits } from './traced.ts'
import { resized, update, withListing, withPane, withPreview, withReview } from './update.ts'

export interface PickerOptions {
  env: Environment
  all: boolean
  cdFile: string | undefined
}

const sentence = (text: string): string => text.replace(/^./, (first) => first.toUpperCase())

const CLOCK_MS = 1000

/** Resolves when the terminal is as it was, with what is left to do. */
export async function pick(engine: Engine, { env, all, cdFile }: PickerOptions): Promise<Partial<Opened>> {
  const cwd = process.cwd()
  const here = checkoutOf(cwd, env.home)?.repository ?? cwd
  const style = { palette: paletteFor(), home: env.home, project: lastName(here) }
  const screen = new Screen()
  let state = initialState(screen.size)
  let [listedFor, previewedFor, reviewedFor] = ['', '', '']
  /** The read of a review that is under way. An earlier one's answer is dropped. */
  let reviewing: { subject: string } | undefined
  let isFirstUpdate = true
  /** Keys are taken strictly in turn, each after the reads that the one before it began. */
  let turns: Promise<unknown> = Promise.resolve()
  let pending: NodeJS.Immediate | undefined
  let child: ChildProcess | undefined
  let watcher: SessionApi = engine
  const subscription = new AbortController()
  let [isBusy, isOver] = [false, false]
  let finish = (_: Partial<Opened>): void => {}
  let fail = (_: unknown): void => {}

  const paint = (): void => void (isOver || screen.show(draw(state, { ...style, now: Date.now() })))

  const searcher = withTracedCommits(
    engine,
    (request) => watcher.search({ ...request, cwd }),
    () => {
      listedFor = ''
      refresh()
    },
  )

  function inTurn(work: () => unknown): void {
    turns = turns.then(() => isOver || work()).catch(fail)
  }

  async function readList(): Promise<void> {
    // A screenful at first, then twice as many each time the selection nears the end.
    const page = layoutOf({ ...state, view: 'list' }).list.height
    const limit = state.isChosen ? page * 2 ** Math.ceil(Math.log2(state.selected / page + 2)) : page
    const wanted = { ...state.scope, query: textOf(state.query), limit, here, all }
    if (listedFor === JSON.stringify(wanted)) return
    listedFor = JSON.stringify(wanted)
    const listing = await listingOf(searcher, state.open, wanted)
    state = withListing(state, listing)
  }

  /** True when it changed. */
  async function readPreview(): Promise<boolean> {
    const row = selectedRow(state)
    const wanted = JSON.stringify([row, state.listing.needles])
    if (previewedFor === wanted) return false
    previewedFor = wanted
    const preview = row && (await previewOf(engine, row))
    state = withPreview(state, preview)
    return true
  }

  /** Git may take long to answer, so this takes no turn from the keys, and a busy session waits for the last read. */
  async function readReview(): Promise<void> {
    const [row, diffs] = [selectedRow(state), state.pane?.wantsDiffs ?? false]
    const [subject, wanted] = [JSON.stringify([row?.client, row?.id, diffs]), JSON.stringify([row, diffs])]
    if (!state.pane || !row || reviewedFor === wanted || reviewing?.subject === subject) return
    const read = { subject }
    ;[reviewedFor, reviewing] = [wanted, read]
    const { reviewOf } = await import('../../features/review/public.ts')
    const review = await reviewOf({ sessions: engine, env }, row, { diffs, cached: true })
    if (reviewing !== read) return
    reviewing = undefined
    // Only the watcher knows what is open.
    if (state.pane) state = withReview(state, review && { ...review, ...row.live })
    refresh()
  }

  /** In two steps, each after any keys that are waiting, so that fast typing skips the work it would outdate. */
  function refresh(): void {
    clearImmediate(pending)
    if (isOver) return
    pending = setImmediate(inTurn, async () => {
      await readList()
      paint()
      pending = setImmediate(inTurn, async () => {
        readReview().catch(fail)
        if (state.view !== 'review' && (await readPreview())) paint()
      })
    })
  }

  async function onInput(event: InputEvent): Promise<void> {
    // Enter, typed ahead, must act on the results of what was typed before it.
    if (event.type !== 'text' && !(event.type === 'key' && event.name === 'backspace')) await readList()
    if (event.type === 'key' && event.name === 'tab') await readPreview()
    const [next, action] = update(state, event)
    state = next
    if (action === 'quit') finish({})
    else if (action === 'suspend') suspend()
    else if (action === 'redraw') screen.forget()
    else if (action === 'review') await openReview()
    else if (action && !isBusy) void act(action)
    refresh()
  }

  async function openReview(): Promise<void> {
    const { ReviewPane } = await import('../../features/review/public.ts')
    ;[reviewedFor, reviewing] = ['', undefined]
    state = withPane(state, ReviewPane.open(style, reviewSize(state.size)))
  }

  async function act(action: Action): Promise<void> {
    isBusy = true
    try {
      const { perform } = await import('./actions.ts')
      const { leave, message, question } = await perform(action, { engine, watcher, env, cwd, cdFile })
      if (leave) finish(leave)
      state = { ...state, message, question }
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      state = { ...state, message: sentence(error.message) }
    }
    isBusy = false
    refresh()
  }

  function onUpdate({ sessions, warnings, indexing, isCurrent }: Update): void {
    // The first update comes before the history is read. Where file events cannot be had, none is ever current.
    const hasRead = isCurrent || (!isFirstUpdate && indexing === null)
    isFirstUpdate = false
    state = {
      ...state,
      open: sessions,
      warnings: warningLines(warnings),
      indexing: indexing ?? undefined,
      isCurrent: state.isCurrent || hasRead,
    }
    listedFor = ''
    refresh()
  }

  function watch(): void {
    const started = spawn(process.execPath, [join(env.bundle ?? '', 'tui-watcher.js')], {
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    child = started.on('error', () => {})
    watcher = sessionsOver(started.stdout, started.stdin)
    watcher.subscribe({ all }, onUpdate, subscription.signal).catch((error) => {
      if (error instanceof Outdated) return fail(error)
      watcher = engine
      state = { ...state, isCurrent: true, warnings: ['the list is no longer kept current. Start perch again.'] }
      refresh()
    })
  }

  function onResize(): void {
    state = resized(state, screen.size)
    screen.forget()
    refresh()
  }

  function suspend(): void {
    screen.suspend()
    onResize()
  }

  const clock = setInterval(() => {
    // Any call fails after an upgrade, which may also have kept the watcher from starting.
    inTurn(() => engine.search({ limit: 0, cached: true }))
    refresh()
  }, CLOCK_MS)
  const stopReading = readInput(process.stdin, (event) => inTurn(() => onInput(event)))
  try {
    return await new Promise((resolve, reject) => {
      ;[finish, fail] = [resolve, reject]
      process.on('uncaughtException', fail)
      process.stdout.on('resize', onResize)
      screen.open()
      inTurn(async () => {
        await readList()
        paint()
        watch()
        refresh()
      })
    })
  } finally {
    isOver = true
    clearInterval(clock)
    clearImmediate(pending)
    stopReading()
    process.off('uncaughtException', fail)
    subscription.abort()
    // It ends by itself, and stops any index that it began.
    child?.stdin?.destroy()
    child?.stdout?.destroy()
    child?.unref()
    screen.close()
  }
}
