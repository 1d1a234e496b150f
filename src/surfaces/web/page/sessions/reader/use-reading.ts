// Where one is in a session, and every way of moving through it.
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Landing } from '../landing.ts'
import { type StepReads, useStepReads } from '../step-reads.ts'
import { messageNamed, namesOf } from './names.ts'
import { placeText, unfoldedText } from './place.ts'
import { isOwnPrompt } from './rows.ts'
import type { Jump, Place } from './scroll-anchor.ts'
import { type Finding, useFinding } from './use-finding.ts'
import { type Folds, useFolds } from './use-folds.ts'
import { useOpening } from './use-opening.ts'
import type { Transcript } from './use-transcript.ts'

export interface Reading {
  names: string[]
  folds: Folds
  finding: Finding
  reads: StepReads
  /** The index of each message that is one of the user's prompts. */
  prompts: number[]
  /** Which of `prompts` began the turn that is being read, or -1 before the first. */
  turn: number
  /** How many messages have come since the session was opened or its end was in view. */
  unseen: number
  /** The message that the address names. */
  marked: { index: number; isMissing: boolean } | undefined
  jump: Jump | undefined
  onMove(place: Place, isAtEnd: boolean, atTop: Place): void
  goTo(end: 'start' | 'end'): void
  goToTurn(turn: number, takesFocus: boolean): void
  stepTurn(by: 1 | -1): void
  mark(name: string | undefined): void
}

export function useReading({ session, messages }: Transcript, landing: Landing | undefined, isOpen: boolean): Reading {
  const reads = useStepReads(session)
  const names = useMemo(() => namesOf(messages), [messages])
  const prompts = useMemo(() => messages.flatMap((message, index) => (isOwnPrompt(message) ? index : [])), [messages])
  const folds = useFolds(messages, names)
  const rowsByKey = useMemo(() => new Map(folds.rows.map((row) => [row.key, row])), [folds.rows])
  const [jump, setJump] = useState<Jump | undefined>(undefined)
  const [turn, setTurn] = useState(-1)
  const [isAtEnd, setIsAtEnd] = useState(false)
  const [seen, setSeen] = useState(messages.length)
  const [markedName, setMarkedName] = useState<string | undefined>(undefined)
  const marked = useMemo(
    () => (markedName ? (messageNamed(markedName, messages, names) ?? { index: -1, isMissing: true }) : undefined),
    [markedName, names],
  )
  // It changes at every frame of scrolling, which must draw nothing but new rows.
  const place = useRef<Place>('start')
  const atTop = useRef<Place>('start')

  function here({ current } = place): number {
    if (typeof current === 'string') return current === 'end' ? messages.length - 1 : -1
    return rowsByKey.get(current.key)?.index ?? -1
  }
  function showMessage(index: number, how: Pick<Jump, 'isFar' | 'takesFocus'>): void {
    const key = names[index]
    if (!key) return
    folds.reveal(key)
    setJump({ to: { key }, part: 'mark.current', ...how })
  }
  const finding = useFinding({
    ...{ messages, names, landing, reads },
    here: () => Math.max(0, here()),
    show: ({ index }) => showMessage(index, { takesFocus: !document.activeElement?.closest('.find') }),
  })
  // What a reload left unfolded is searched too, though its row may not have been drawn since.
  useEffect(() => {
    const left = new AbortController()
    const unread = finding.typed
      ? messages.filter((each, index) => each.step && folds.unfolded.has(names[index] ?? '') && !reads.of(each))
      : []
    // One that fails stays among those that the bar says are not searched.
    for (const step of unread) reads.read(step, left.signal).catch(() => {})
    return () => left.abort()
  }, [!finding.typed])

  const changeAddress = useOpening({
    ...{ messages, names, landing, isOpen, folds, finding, place },
    ...{
      jumpTo: (to) => setJump({ to }),
      show: (index) => showMessage(index, { isFar: true }),
      onNamed: setMarkedName,
    },
  })

  function goToTurn(to: number, takesFocus: boolean): void {
    const key = names[prompts[to] ?? -1]
    if (key) setJump({ to: { key, top: 0 }, takesFocus })
  }
  const goTo = (to: 'start' | 'end'): void => setJump({ to, takesFocus: true })
  const turnOf = (index: number): number => prompts.findLastIndex((prompt) => prompt <= index)
  return {
    ...{ names, folds, finding, reads, prompts, turn, marked, jump, goTo, goToTurn },
    unseen: isAtEnd ? 0 : Math.max(0, messages.length - seen),
    onMove(to, atEnd, top) {
      place.current = to
      atTop.current = top
      setTurn(turnOf(here()))
      setIsAtEnd(atEnd)
      if (atEnd) setSeen(messages.length)
      const row = typeof to === 'string' ? undefined : rowsByKey.get(to.key)
      changeAddress({
        place: placeText(to, !!row && folds.isOpen(row)),
        find: finding.typed,
        unfolded: unfoldedText(folds.unfolded),
      })
    },
    stepTurn(by) {
      // At the end, the prompts in view cannot be brought any higher, so going back starts above them.
      const from = by < 0 ? atTop : place
      const [index, { current }] = [here(from), from]
      const isPastPrompt = prompts[turnOf(index)] !== index || (typeof current === 'object' && current.top < -1)
      const to = turnOf(index) + (by < 0 && isPastPrompt ? 0 : by)
      if (to < 0 || to >= prompts.length) goTo(by < 0 ? 'start' : 'end')
      else goToTurn(to, true)
    },
    mark(name) {
      setMarkedName(name)
      changeAddress({ message: name })
    },
  }
}
