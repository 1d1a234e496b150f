// The reader's part of the address: `place` follows the scrolling, `message` names the message that is marked,
// `find` is what was typed to be found, and `unfolded` names rows.
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { currentParams, type Params, withParams } from '../../../../../ui/page/address.tsx'

/** Safari refuses more than 100 changes of the address in 30 seconds. */
const WRITE_MS = 400

/**
 * Calls `open` at first, and whenever something else changes the reader's part: Back, or a click on the result.
 * Gives the function that changes it, without a new entry in the history.
 */
export function useAddress(open: (params: Params) => void): (changes: Params) => void {
  const latest = useRef(open)
  latest.current = open
  const [address] = useState(() => new OwnAddress((params) => latest.current(params)))
  useLayoutEffect(() => address.follow(), [])
  return address.change
}

const ownPart = ({ place, message, find, unfolded }: Params): string =>
  withParams('', { place, message, find, unfolded })

class OwnAddress {
  private entered = currentParams()
  private written = ownPart(this.entered)
  private pending: Params = {}
  private timer: ReturnType<typeof setTimeout> | undefined
  private open: (params: Params) => void

  constructor(open: (params: Params) => void) {
    this.open = open
  }

  follow(): () => void {
    const left = new AbortController()
    const options = { signal: left.signal, capture: true }
    addEventListener('popstate', this.read, options)
    // Any of these may be about to leave, and Back should return to the very place.
    for (const type of ['pointerdown', 'keydown', 'beforeunload']) addEventListener(type, this.writeEarly, options)
    this.open(this.entered)
    return () => {
      left.abort()
      clearTimeout(this.timer)
    }
  }

  change = (changes: Params): void => {
    Object.assign(this.pending, changes)
    this.timer ??= setTimeout(this.write, WRITE_MS)
  }

  private isMine({ view, session }: Params): boolean {
    return view === this.entered.view && session === this.entered.session
  }

  private writeEarly = (event: Event): void => {
    if (!(event instanceof KeyboardEvent && event.repeat)) this.write()
  }

  private write = (): void => {
    const params = { ...currentParams(), ...this.pending }
    clearTimeout(this.timer)
    this.timer = undefined
    this.pending = {}
    if (!this.isMine(params) || ownPart(params) === this.written) return
    // Not `go`, which would draw the whole page again.
    history.replaceState(history.state, '', withParams('/', params))
    this.written = ownPart(params)
  }

  private read = (): void => {
    const params = currentParams()
    if (!this.isMine(params) || ownPart(params) === this.written) return
    this.written = ownPart(params)
    this.pending = {}
    this.open(params)
  }
}
