// What is looked for in the session, which is what was typed or else the search's words, and the match that one is on.
import { useEffect, useLayoutEffect, useMemo, useReducer, useState } from 'preact/hooks'
import type { Message } from '../../../../../model/session.ts'
import { isStep } from '../../../../../model/speaker.ts'
import { textsOfBlocks } from '../../../../../ui/markdown/blocks.ts'
import { blocksOf } from '../../../../../ui/page/prose.tsx'
import type { Landing } from '../landing.ts'
import { allTextsOfStep, textsOfStep } from '../step.tsx'
import type { StepReads } from '../step-reads.ts'
import { type Finder, type Match, nextMatch, type TextsOf, textFinder, wordFinder } from './matches.ts'
import { passageOf } from './passage.ts'
import { perMessage } from './per-message.ts'

export interface Finding {
  typed: string
  finder: Finder | undefined
  current: Match | undefined
  /** Undefined while they are being counted. `number` is the current match's, from 1. */
  count: { total: number; number: number | undefined } | undefined
  /** What the typed text is not looked for in. */
  unsearched: { diffs: boolean; output: boolean }
  type(text: string): void
  /** As `type`, without moving to a match. */
  restore(text: string): void
  step(by: 1 | -1): void
  /** Where the result's snippet is from. */
  passage(): Match | undefined
  /** Makes a match of the search's words the current one, without moving to it. */
  choose(match: Match): void
}

interface Options {
  messages: Message[]
  names: string[]
  landing: Landing | undefined
  reads: StepReads
  /** The message that is being read. */
  here(): number
  show(match: Match): void
}

const blocksIn = perMessage(({ text }) => blocksOf(text))

const textsOf: TextsOf = (message, find) => {
  if (isStep(message)) return textsOfStep(message)
  return message.kind === 'reply' ? textsOfBlocks(blocksIn(message), find) : [message.text]
}

/** A search's words are looked for where the search looked. What is typed is looked for in all that has been read. */
function allTextsWith(reads: StepReads): TextsOf {
  const ofStep = perMessage((step) => allTextsOfStep(step, reads.of(step)), reads.of)
  return (message, find) => (isStep(message) ? ofStep(message) : textsOf(message, find))
}

const lacksDiff = ({ edits = [] }: Message): boolean => edits.some(({ diff }) => diff === undefined)
const mayHaveOutput = ({ kind, step, result }: Message): boolean => kind === 'command' && !!step && result !== 'refused'

export function useFinding({ messages, names, landing, reads, here, show }: Options): Finding {
  const allTextsOf = useMemo(() => allTextsWith(reads), [reads])
  const needles = landing?.needles ?? []
  // Each refresh of the list gives a new array of the same words.
  const ofSearch = useMemo(() => (needles[0] ? wordFinder(needles, textsOf) : undefined), [needles.join('\n')])
  const [own, setOwn] = useState<{ typed: string; finder?: Finder; seeks?: boolean }>({ typed: '' })
  const finder = own.finder ?? ofSearch
  const [chosen, setChosen] = useState<{ finder: Finder; name: string | undefined; nth: number } | undefined>(undefined)
  const index = useMemo(() => names.indexOf(chosen?.name ?? ''), [names, chosen])
  const message = messages[index]
  const isCurrent = chosen && message && chosen.finder === finder && chosen.nth < finder.countIn(message)
  const current = isCurrent && chosen.nth >= 0 ? { index, nth: chosen.nth } : undefined
  const sums = useSums(messages, finder, reads.version)
  const unsearched = useMemo(
    () => ({
      diffs: messages.some(lacksDiff),
      output: messages.some((each) => mayHaveOutput(each) && !reads.of(each)),
    }),
    [messages, reads.version],
  )
  // The diffs come after the first letters were typed, and may have the only match.
  useLayoutEffect(() => {
    if (own.finder && own.seeks && !current) moveFrom({ index: here(), nth: -1 }, 1, own.finder)
  }, [unsearched.diffs])
  // A step that was unfolded for its match is read only then, and its output takes the excerpt's place.
  const isRead = !!message && !!reads.of(message)
  useLayoutEffect(() => {
    if (current && own.finder && isRead) show(current)
  }, [isRead])

  function moveFrom(from: Match, by: 1 | -1, through: Finder): void {
    const match = nextMatch(messages, through, from, by)
    if (!match) return
    setChosen({ finder: through, name: names[match.index], nth: match.nth })
    show(match)
  }
  return {
    typed: own.typed,
    finder,
    current,
    unsearched,
    restore: (typed) => setOwn(typed ? { typed, finder: textFinder(typed, allTextsOf, reads.of) } : { typed }),
    count: sums && { total: sums.at(-1) ?? 0, number: current && (sums[index] ?? 0) + current.nth + 1 },
    type(typed) {
      if (!typed) return setOwn({ typed })
      const next = textFinder(typed, allTextsOf, reads.of)
      setOwn({ typed, finder: next, seeks: true })
      moveFrom({ index: own.finder && current ? current.index : here(), nth: -1 }, 1, next)
    },
    step: (by) => finder && moveFrom(current ?? { index: here(), nth: -1 }, by, finder),
    passage: () => landing && passageOf(messages, ofSearch ?? wordFinder([], textsOf), landing),
    choose(match) {
      setOwn({ typed: '' })
      if (ofSearch) setChosen({ finder: ofSearch, name: names[match.index], nth: match.nth })
    },
  }
}

const SLICE_MS = 8

/** How many matches come before each message, and then in all. Counted a little at a time, since replies are parsed. */
function useSums(messages: Message[], finder: Finder | undefined, version: number): number[] | undefined {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  const sums = useMemo(() => (finder ? countOn([0], messages, finder) : []), [messages, finder, version])
  const isDone = (): boolean => sums.length > messages.length
  useEffect(() => {
    if (!finder || isDone()) return undefined
    let timer = setTimeout(function goOn() {
      countOn(sums, messages, finder)
      if (isDone()) redraw()
      else timer = setTimeout(goOn)
    })
    return () => clearTimeout(timer)
  }, [sums])
  return isDone() ? sums : undefined
}

function countOn(sums: number[], messages: Message[], finder: Finder): number[] {
  const until = performance.now() + SLICE_MS
  for (let next = messages[sums.length - 1]; next && performance.now() < until; next = messages[sums.length - 1]) {
    sums.push((sums.at(-1) ?? 0) + finder.countIn(next))
  }
  return sums
}
