// Runs the screen: input and news change the state, and what the state lacks is then read and drawn.
import { type ChildProcess, fork } from 'node:child_process'
import { join } from 'node:path'
import type { Live } from '../../engine/live/live-session.ts'
import { whyOutdated } from '../../engine/outdated.ts'
import type { Perch } from '../../engine/perch.ts'
import type { Opened } from '../../features/resume/go-back.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { lastName } from '../../model/paths.ts'
import { checkoutOf } from '../../system/git.ts'
import { paletteFor } from '../../system/palette.ts'
import { draw } from './draw.ts'
import { textOf } from './field.ts'
import { type InputEvent, readInput } from './input.ts'
import { Screen } from './screen.ts'
import { listingOf, type Memory, memoryOf, previewOf } from './sessions.ts'
import { type Action, initialState, layoutOf, selectedRow } from './state.ts'
import { resized, update, withListing, withPreview } from './update.ts'
import type { News } from './watcher.ts'

export interface PickerOptions {
  all: boolean
  cdFile: string | undefined
}

const CLOCK_MS = 1000
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 }

/** Resolves when the terminal is as it was, with what is left to do. */
export async function pick(perch: Perch, { all, cdFile }: PickerOptions): Promise<Partial<Opened>> {
  const { env } = perch
  const cwd = process.cwd()
  const here = checkoutOf(cwd, env.home)?.repository ?? cwd
  const look = { palette: paletteFor(), home: env.home, project: lastName(here) }
  const screen = new Screen()
  let state = initialState(screen.size)
  let open: Live[] = []
  let [listedFor, previewedFor] = ['', '']
  let memory: Memory | undefined
  let pending: NodeJS.Immediate | undefined
  let watcher: ChildProcess | undefined
  let [isBusy, isOver] = [false, false]
  let finish = (_: Partial<Opened>): void => {}
  let fail = (_: unknown): void => {}

  const paint = (): void => screen.show(draw(state, { ...look, now: perch.now() }))

  function readList(): void {
    // A screenful at first, then twice as many each time the selection nears the end.
    const page = layoutOf({ ...state, view: 'list' }).list.height
    const limit = state.isChosen ? page * 2 ** Math.ceil(Math.log2(state.selected / page + 2)) : page
    const wanted = { ...state.scope, query: textOf(state.query), limit, here, all }
    if (listedFor === JSON.stringify(wanted)) return
    listedFor = JSON.stringify(wanted)
    memory ??= memoryOf(perch)
    state = withListing(state, listingOf(perch, memory, open, wanted))
  }

  /** True when it changed. */
  function readPreview(): boolean {
    const row = selectedRow(state)
    const wanted = JSON.stringify([row, state.listing.needles])
    if (previewedFor === wanted) return false
    previewedFor = wanted
    state = withPreview(state, row && previewOf(perch, row))
    return true
  }

  /** In two steps, each after any keys that are waiting, so that fast typing skips the work it would outdate. */
  function refresh(): void {
    clearImmediate(pending)
    if (isOver) return
    pending = setImmediate(() => {
      readList()
      paint()
      pending = setImmediate(() => readPreview() && paint())
    })
  }

  function onInput(event: InputEvent): void {
    // Enter, typed ahead, must act on the results of what was typed before it.
    if (event.type !== 'text' && !(event.type === 'key' && event.name === 'backspace')) readList()
    if (event.type === 'key' && event.name === 'tab') readPreview()
    const [next, action] = update(state, event)
    state = next
    if (action === 'quit') finish({})
    else if (action === 'suspend') suspend()
    else if (action === 'redraw') screen.forget()
    else if (action && !isBusy) void act(action)
    refresh()
  }

  async function act(action: Action): Promise<void> {
    isBusy = true
    try {
      const { perform } = await import('./actions.ts')
      const { leave, message, question } = await perform(action, { perch, open, cwd, cdFile })
      if (leave) finish(leave)
      else if (watcher?.connected) watcher.send('look')
      state = { ...state, message, question }
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      state = { ...state, message: error.message.replace(/^./, (first) => first.toUpperCase()) }
    }
    isBusy = false
    refresh()
  }

  function onNews(news: News): void {
    open = news.open ?? open
    const isCurrent = news.isCurrent ?? state.isCurrent
    const indexing = isCurrent ? undefined : (news.indexing ?? state.indexing)
    state = { ...state, isCurrent, indexing, message: news.problem ?? state.message }
    if (news.indexing === undefined) [listedFor, memory] = ['', undefined]
    refresh()
  }

  function onResize(): void {
    state = resized(state, screen.size)
    screen.forget()
    refresh()
  }

  function suspend(): void {
    if (env.platform === 'win32') return
    screen.close()
    // The whole job, as the terminal would have it. This returns when it is continued.
    process.kill(0, 'SIGTSTP')
    screen.open()
    onResize()
  }

  const onSignal = (signal: keyof typeof SIGNALS): never => process.exit(128 + SIGNALS[signal])

  const clock = setInterval(() => {
    const outdated = whyOutdated(perch)
    if (outdated) fail(outdated)
    else refresh()
  }, CLOCK_MS)
  const stopReading = readInput(process.stdin, onInput)
  try {
    return await new Promise((resolve, reject) => {
      ;[finish, fail] = [resolve, reject]
      process.on('uncaughtException', fail)
      for (const signal of Object.keys(SIGNALS)) process.on(signal, onSignal)
      process.stdout.on('resize', onResize)
      screen.open()
      readList()
      paint()
      watcher = fork(join(env.bundle ?? '', 'tui-watcher.js'), { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
        .on('message', onNews)
        .on('error', (error) => onNews({ problem: messageOf(error) }))
        .on('exit', () =>
          onNews({ isCurrent: true, problem: 'The list is no longer kept current. Start perch again.' }),
        )
      refresh()
    })
  } finally {
    isOver = true
    clearInterval(clock)
    clearImmediate(pending)
    stopReading()
    process.off('uncaughtException', fail)
    for (const signal of Object.keys(SIGNALS)) process.off(signal, onSignal)
    watcher?.kill()
    watcher?.unref()
    screen.close()
  }
}
