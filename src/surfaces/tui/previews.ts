// Keeps the preview on the selected session. A long one takes a while to read and to search, so neither holds up a key:
// another process reads it, and it is searched a little at a time.

import { setImmediate as nextTurn } from 'node:timers/promises'
import type { SessionApi, Update } from '../../engine/api.ts'
import { isAmong, isSameSession } from '../../model/session.ts'
import { allMatches, matchesKey, nextMatch, type Scan, type Seek } from './matches.ts'
import { withUnchanged } from './page.ts'
import { previewOf } from './sessions.ts'
import { pageOf, type Row, type State, selectedRow } from './state.ts'
import { withMatch, withPreview } from './update.ts'

/** After this, the last session's preview gives way to the heading of the one that is being read. */
const SLOW_READ_MS = 100
const SCANNING_MS = 4

export interface PreviewHost {
  sessions: Pick<SessionApi, 'show'>
  state(): State
  /** Takes the new state, draws it, and calls `follow` and `search` again. */
  show(state: State): void
}

export class Previews {
  readonly #host: PreviewHost
  #reading: Promise<void> | undefined
  #isStale = false
  #isClosed = false
  #seeking: { seek: Seek; done: Promise<void> } | undefined
  #counting: { messages: unknown; key: string } | undefined

  constructor(host: PreviewHost) {
    this.#host = host
  }

  onUpdate({ changed, reset }: Pick<Update, 'changed' | 'reset'>): void {
    const row = selectedRow(this.#host.state())
    const shown = this.#host.state().preview?.row
    this.#isStale ||= reset || [row, shown].some((each) => each && isAmong(changed, each))
  }

  /** Resolves once the preview is that of the selected row. One read is under way at most. */
  async follow(): Promise<void> {
    this.#relabel()
    while (!this.#isClosed && (this.#reading || this.#needsRead())) {
      this.#reading ??= this.#read().finally(() => {
        this.#reading = undefined
      })
      await this.#reading
      // A busy session may be stale again by now, and is left to the next call.
      if (this.#hasSelected()) break
    }
  }

  /** Another query or state needs no new read of the same session. */
  #relabel(): void {
    const state = this.#host.state()
    const row = selectedRow(state)
    const { preview } = state
    if (!row && preview) this.#host.show(withPreview(state, undefined))
    else if (row && preview && this.#hasSelected() && preview.row !== row) {
      this.#host.show(withPreview(state, { ...preview, row }))
    }
  }

  /** Goes to the match that is sought, and then counts them all. */
  async search(): Promise<void> {
    await this.seek()
    await this.#count()
  }

  /** Resolves once the match that is sought is shown, or no longer wanted. */
  async seek(): Promise<void> {
    const host = this.#host
    const { seek } = host.state()
    if (!seek) return
    if (this.#seeking?.seek !== seek) {
      const isWanted = (): boolean => host.state().seek === seek
      const done = this.#run(nextMatch(pageOf(host.state()), seek), isWanted, (match) =>
        host.show(withMatch(host.state(), match)),
      )
      this.#seeking = { seek, done }
    }
    await this.#seeking.done
  }

  async #count(): Promise<void> {
    const host = this.#host
    const page = pageOf(host.state())
    const job = { messages: page.messages, key: matchesKey(page) }
    if (!this.#hasSelected() || (this.#counting?.messages === job.messages && this.#counting.key === job.key)) return
    this.#counting = job
    if (page.needles.length === 0 || page.messages.length === 0) return
    await this.#run(
      allMatches(page),
      () => this.#counting === job && host.state().preview?.messages === job.messages,
      (places) => host.show({ ...host.state(), matches: { key: job.key, places } }),
    )
  }

  async #run<Result>(scan: Scan<Result>, isWanted: () => boolean, onDone: (result: Result) => void): Promise<void> {
    while (!this.#isClosed && isWanted()) {
      const pauseAt = performance.now() + SCANNING_MS
      let step = scan.next()
      while (!step.done && performance.now() < pauseAt) step = scan.next()
      if (step.done) return onDone(step.value)
      await nextTurn()
    }
  }

  close(): void {
    this.#isClosed = true
  }

  #hasSelected(): boolean {
    const state = this.#host.state()
    return !state.preview?.isLoading && isSameSession(selectedRow(state), state.preview?.row)
  }

  #needsRead(): boolean {
    const state = this.#host.state()
    const row = selectedRow(state)
    return !!row && (this.#isStale || !this.#hasSelected())
  }

  async #read(): Promise<void> {
    const host = this.#host
    const wanted = selectedRow(host.state()) as Row
    this.#isStale = false
    const slow = setInterval(() => {
      const row = selectedRow(host.state())
      if (!row || isSameSession(row, host.state().preview?.row)) return
      host.show(withPreview(host.state(), { row, recap: undefined, messages: [], isLoading: true }))
    }, SLOW_READ_MS).unref()
    const read = await previewOf(host.sessions, wanted).finally(() => clearInterval(slow))
    const state = host.state()
    const row = selectedRow(state)
    if (!row || !isSameSession(row, wanted)) return
    const earlier = (isSameSession(row, state.preview?.row) && state.preview?.messages) || []
    host.show(withPreview(state, { ...read, row, messages: withUnchanged(read.messages, earlier) }))
  }
}
