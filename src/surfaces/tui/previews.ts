// Keeps the preview on the selected session. A long one takes a while to read and to search, so neither holds up a key:
// another process reads it, and its matches are counted a little at a time.

import { setImmediate as nextTurn } from 'node:timers/promises'
import type { SessionApi, Update } from '../../engine/api.ts'
import { isAmong, isSameSession } from '../../model/session.ts'
import { allMatches, matchesKey } from './matches.ts'
import { withUnchanged } from './page.ts'
import { previewOf } from './sessions.ts'
import { pageOf, previewNeedles, type Row, type State, selectedRow } from './state.ts'
import { withPreview } from './update.ts'

/** After this, the last session's preview gives way to the heading of the one that is being read. */
const SLOW_READ_MS = 100
const COUNTING_MS = 4

export interface PreviewHost {
  sessions: Pick<SessionApi, 'show'>
  state(): State
  /** Takes the new state, draws it, and calls `follow` and `count` again. */
  show(state: State): void
}

export class Previews {
  readonly #host: PreviewHost
  #reading: Promise<void> | undefined
  #isStale = false
  #isClosed = false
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

  /** Counts the matches of what is previewed, unless that is done or under way. */
  async count(): Promise<void> {
    if (!this.#hasSelected()) return
    const [page, needles] = [pageOf(this.#host.state()), previewNeedles(this.#host.state())]
    const job = { messages: page.messages, key: matchesKey(page, needles) }
    if (this.#counting?.messages === job.messages && this.#counting.key === job.key) return
    this.#counting = job
    if (needles.length === 0 || page.messages.length === 0) return
    const steps = allMatches(page, needles)
    let pauseAt = performance.now() + COUNTING_MS
    for (let step = steps.next(); !this.#isClosed && this.#counting === job; step = steps.next()) {
      if (step.done) {
        const state = this.#host.state()
        const isShown = state.preview?.messages === job.messages
        return isShown ? this.#host.show({ ...state, matches: { key: job.key, places: step.value } }) : undefined
      }
      if (performance.now() < pauseAt) continue
      await nextTurn()
      pauseAt = performance.now() + COUNTING_MS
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
