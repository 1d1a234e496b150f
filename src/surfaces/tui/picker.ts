// Runs the screen: input and updates change the state, and what the state lacks is then read and drawn.

import { type ChildProcess, spawn } from 'node:child_process'
import { join } from 'node:path'
import type { SessionApi, Update } from '../../engine/api.ts'
import type { Engine } from '../../engine/engine.ts'
import { sessionsOver } from '../../engine/stream/client.ts'
import type { Opened } from '../../features/resume/public.ts'
import { Failure, Outdated, UsageError, warningLines } from '../../model/errors.ts'
import { lastName } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { checkoutOf } from '../../system/git.ts'
import { type InputEvent, readInput } from '../../ui/terminal/input.ts'
import { paletteFor } from '../../ui/terminal/palette.ts'
import { Screen } from '../../ui/terminal/screen.ts'
import { draw } from './draw.ts'
import { textOf } from './field.ts'
import { Previews } from './previews.ts'
import { askedIn } from './query-line.ts'
import { listingOf } from './sessions.ts'
import { type Action, initialState, type Listing, layoutOf, reviewSize, selectedRow } from './state.ts'
import { withTracedCommits } from './traced.ts'
import { MATCH_KEYS, PREVIEW_KEYS, resized, update, withListing, withPane, withReview } from './update.ts'

export interface PickerOptions {
  env: Environment
  all: boolean
  cdFile: string | undefined
  /** What the query line starts with. */
  line: string
}

const sentence = (text: string): string => text.replace(/^./, (first) => first.toUpperCase())

const CLOCK_MS = 1000
/** Not a word, so that near spellings and letters are tried too. */
const WARM_UP = { query: 'wrmup', limit: 1, cached: true, totals: true, byLetters: true }

/** Resolves when the terminal is as it was, with what is left to do. */
export async function pick(engine: Engine, { env, all, cdFile, line }: PickerOptions): Promise<Partial<Opened>> {
  const cwd = process.cwd()
  const here = checkoutOf(cwd, env.home)?.repository ?? cwd
  const style = { palette: paletteFor(), home: env.home, project: lastName(here) }
  const screen = new Screen()
  let state = initialState(screen.size, line)
  let [listedFor, reviewedFor] = ['', '']
  /** The read of a review that is under way. An earlier one's answer is dropped. */
  let reviewing: { subject: string } | undefined
  let isFirstUpdate = true
  /** Keys are taken strictly in turn, each after the reads that the one before it began. */
  let turns: Promise<unknown> = Promise.resolve()
  let pending: NodeJS.Immediate | undefined
  const children: ChildProcess[] = []
  let [watcher, reader]: [SessionApi, SessionApi] = [engine, engine]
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

  const previews = new Previews({
    // A fault that is not the other process's own shows here again.
    sessions: {
      show: (request) => reader.show(request).catch(() => (isOver ? new Promise(() => {}) : engine.show(request))),
    },
    state: () => state,
    show(changed) {
      state = changed
      refresh()
    },
  })

  function inTurn(work: () => unknown): void {
    turns = turns.then(() => isOver || work()).catch(fail)
  }

  async function readList(): Promise<void> {
    // A screenful at first, then twice as many each time the selection nears the end.
    const page = layoutOf({ ...state, view: 'list' }).list.height
    const limit = state.isChosen ? page * 2 ** Math.ceil(Math.log2(state.selected / page + 2)) : page
    const { query, filter, typed, hint, problem } = askedIn(state.query, env, Date.now(), state.listing.clients)
    // As typed, since an age such as 7d is another time at each call.
    const wanted = JSON.stringify([state.scope, typed, query, hint, problem, limit])
    if (listedFor === wanted) return
    listedFor = wanted
    const refused = (problem: string): Listing => ({ ...state.listing, rows: [], total: 0, problem })
    const listing = problem
      ? refused(problem)
      : await listingOf(searcher, state.open, { ...state.scope, query, filter, limit, here, all }).catch((error) => {
          // Only the store knows every client.
          if (error instanceof UsageError) return refused(error.message)
          throw error
        })
    state = withListing(state, { ...listing, hint, filter, isNarrowed: Boolean(query || filter || problem) })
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
      pending = setImmediate(inTurn, () => {
        readReview().catch(fail)
        if (state.view === 'review') return
        previews.follow().catch(fail)
        previews.search().catch(fail)
      })
    })
  }

  async function onInput(event: InputEvent): Promise<void> {
    // Enter, typed ahead, must act on the results of what was typed before it.
    if (event.type !== 'text' && !(event.type === 'key' && event.name === 'backspace')) await readList()
    if (event.type === 'key' && state.view === 'list' && PREVIEW_KEYS.includes(event.name)) await previews.follow()
    if (event.type === 'key' && MATCH_KEYS.includes(event.name)) await previews.seek()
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

  function onUpdate({ sessions, warnings, indexing, isCurrent, ...changes }: Update): void {
    previews.onUpdate(changes)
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

  function anotherProcess(): SessionApi {
    const child = spawn(process.execPath, [join(env.bundle ?? '', 'tui-watcher.js')], {
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    children.push(child.on('error', () => {}))
    return sessionsOver(child.stdout, child.stdin)
  }

  function watch(): void {
    // Two, since the one that watches may be busy with a file, or waiting for the store.
    ;[reader, watcher] = [anotherProcess(), anotherProcess()]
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
        // Before anyone can type, so that the first keys do not pay for loading and compiling the search.
        setImmediate(inTurn, () => textOf(state.query) || engine.search({ ...WARM_UP, all }))
      })
    })
  } finally {
    isOver = true
    clearInterval(clock)
    clearImmediate(pending)
    stopReading()
    process.off('uncaughtException', fail)
    subscription.abort()
    previews.close()
    // Each ends by itself, and stops any index that it began.
    for (const child of children) {
      child.stdin?.destroy()
      child.stdout?.destroy()
      child.unref()
    }
    screen.close()
  }
}
