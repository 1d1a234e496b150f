// Matches the entries of two copies of one conversation. Records have no id that every client keeps, so turns are
// matched by their text and times, from the strongest evidence to the weakest, and then the entries within them.
import { areVersions, grouped, type Item, isCommand, timeAndText } from './item.ts'

/** A prompt and what follows it. A copy's first turn is what comes before any prompt, and is often empty. */
interface Turn {
  index: number
  prompt: Item | undefined
  body: Item[]
  twin?: Turn
}

/** Few tool calls take longer than this. */
export const CALL_MS = 10 * 60_000
/** Calls that are made together are recorded within this. */
const TOGETHER_MS = 1000

/** Maps each entry of `incoming` to the same entry of `known`. An item that is in both lists is its own match. */
export function matchEntries(known: Item[], incoming: Item[]): Map<Item, Item> {
  const matching = new Matching()
  const isKnown = new Set(known)
  for (const item of incoming) if (isKnown.has(item)) matching.add(item, item)
  for (const [item, twin] of retimedCopies(known, incoming)) matching.add(twin, item)
  const [before, after] = [turnsOf(known), turnsOf(incoming)]
  matchTurns(before, after, matching.matches)
  for (const { prompt, twin } of after) if (prompt && twin?.prompt) matching.add(twin.prompt, prompt)

  const pairs = [...after.flatMap((turn): Pair[] => (turn.twin ? [[turn.twin, turn]] : [])), ...cutPairs(before, after)]
  for (const [old, turn] of pairs) matching.addEqual(old.body, turn.body, timeAndText)
  // A reply still matches when its prompt was dropped or edited, unless it merely has the time of a new prompt.
  const strays = after.flatMap(({ prompt, twin, body }) => body.filter(({ at }) => twin || at !== prompt?.at))
  matching.addEqual(known, strays, timeAndText)
  // A path is absolute in a copy that was read before the record that names its folder.
  matching.addEqual(
    known,
    strays,
    ({ kind, timed, at }) => (kind === 'file' && timed ? `${at}` : undefined),
    areVersions,
  )
  for (const [old, turn] of pairs) matchBodies(matching, old, turn)
  return matching.matches
}

type Pair = [known: Turn, incoming: Turn]
type KeyOf<Each> = (each: Each) => string | undefined

const haveOneTime = (a: Item, b: Item): boolean => a.timed && b.timed && a.at === b.at
const mayHaveOneTime = (a: Item, b: Item): boolean => !a.timed || !b.timed || a.at === b.at

class Matching {
  readonly matches = new Map<Item, Item>()
  readonly #taken = new Set<Item>()

  add(known: Item, incoming: Item): void {
    this.matches.set(incoming, known)
    this.#taken.add(known)
  }

  /** Matches, in order, those that are still free, have the same key and pass `accept`. */
  addEqual(
    known: Item[],
    incoming: Item[],
    keyOf: KeyOf<Item>,
    accept?: (known: Item, incoming: Item) => boolean,
  ): void {
    const free = incoming.filter((item) => !this.matches.has(item))
    if (free.length === 0) return
    const groups = grouped(
      known.filter((item) => !this.#taken.has(item)),
      keyOf,
    )
    for (const item of free) {
      const group = groups.get(keyOf(item)) ?? []
      const at = group.findIndex((each) => !accept || accept(each, item))
      const [match] = at < 0 ? [] : group.splice(at, 1)
      if (match) this.add(match, item)
    }
  }
}

function turnsOf(items: Item[]): Turn[] {
  let turn: Turn = { index: 0, prompt: undefined, body: [] }
  const turns = [turn]
  for (const item of items) {
    if (item.kind !== 'prompt') turn.body.push(item)
    else {
      turn = { index: turns.length, prompt: item, body: [] }
      turns.push(turn)
    }
  }
  return turns
}

type Asked = Turn & { prompt: Item }

function matchTurns(before: Turn[], after: Turn[], matches: Map<Item, Item>): void {
  const asked = (turns: Turn[]): Asked[] => turns.filter((turn): turn is Asked => turn.prompt !== undefined)
  const [known, incoming] = [asked(before), asked(after)]
  const knownTimes = new Set(known.flatMap(({ prompt }) => (prompt.timed ? prompt.at : [])))
  const sharesTime = (turns: Turn[], { index, prompt }: Asked): boolean =>
    [-1, 1].some((step) => turns[index + step]?.prompt?.at === prompt.at)
  const words = ({ prompt, body }: Asked): string => [prompt, ...body].map(({ digest }) => digest).join(' ')
  const beginAlike = ({ body: [a] }: Turn, { body: [b] }: Turn): boolean =>
    !a || !b || a.digest === b.digest || areVersions(a, b)

  const match = (keyOf: KeyOf<Asked>, accept: (known: Asked, incoming: Asked) => boolean = () => true): void => {
    if (incoming.every(({ twin }) => twin)) return
    const groups = grouped(
      known.filter(({ twin }) => !twin),
      keyOf,
    )
    let previous = 0
    for (const turn of incoming) {
      const fits = (each: Asked): boolean => !each.twin && accept(each, turn)
      const group = turn.twin ? [] : (groups.get(keyOf(turn)) ?? [])
      // People repeat themselves: of several that fit, the next in order.
      const twin = group.find((each) => each.index > previous && fits(each)) ?? group.find(fits)
      if (twin) [turn.twin, twin.twin] = [twin, turn]
      previous = turn.twin?.index ?? previous
    }
  }
  const byItem = new Map<Item | undefined, Turn>(known.map((turn) => [turn.prompt, turn]))
  for (const turn of incoming) {
    const twin = byItem.get(matches.get(turn.prompt))
    if (twin) [turn.twin, twin.twin] = [twin, turn]
  }
  match((turn) => (turn.prompt.timed ? `${turn.prompt.at} ${words(turn)}` : undefined))
  match(({ prompt }) => timeAndText(prompt))
  // The same text at another time is a new turn, as "continue" often is, unless a known turn has that very time.
  match(words, (old, turn) => mayHaveOneTime(old.prompt, turn.prompt) || knownTimes.has(turn.prompt.at))
  match(
    ({ prompt }) => prompt.digest,
    (old, turn) =>
      (mayHaveOneTime(old.prompt, turn.prompt) || sharesTime(before, old) || sharesTime(after, turn)) &&
      beginAlike(old, turn),
  )
  match(
    () => '',
    (old, turn) => {
      const [a, b] = [old.prompt, turn.prompt]
      const mayBeOne = haveOneTime(a, b) || (mayHaveOneTime(a, b) && (a.masked || b.masked))
      return mayBeOne && areVersions(a, b) && (haveOneTime(a, b) || beginAlike(old, turn))
    },
  )
  // A parser can tell a slash command from its expansion only while the command's template exists.
  match(
    ({ prompt }) => (prompt.timed ? `${prompt.at}` : undefined),
    (old, turn) =>
      isCommand(old.prompt) !== isCommand(turn.prompt) &&
      !sharesTime(before, old) &&
      !sharesTime(after, turn) &&
      beginAlike(old, turn),
  )
}

/** A copy that lost its head begins with the tail of a turn: the one before its first whole turn. */
function cutPairs(before: Turn[], after: Turn[]): Pair[] {
  const cutFrom = (turns: Turn[]): Turn | undefined => {
    const first = turns.findIndex(({ twin }) => twin)
    return first < 0 ? turns.at(-1) : turns[first - 1]
  }
  const pairs = [
    [before[0], after[0]],
    [cutFrom(before), after[0]],
    [before[0], cutFrom(after)],
  ]
  return pairs.filter((pair): pair is Pair => pair.every((turn) => turn?.body.length))
}

function matchBodies(matching: Matching, old: Turn, turn: Turn): void {
  const isOneTurn = old.twin === turn
  const wasCopied = isOneTurn && old.prompt?.at !== turn.prompt?.at
  const both = [...old.body, ...turn.body]
  const replies = both.filter(({ kind }) => kind === 'reply')
  // A reply's time can move while it is streamed.
  const wasStreamed = (a: Item, b: Item): boolean =>
    a.kind === 'reply' && (isOneTurn || !(old.prompt || turn.prompt)) && !hasBetween(replies, a, b, 0)
  const goOnAlike = (a: Item, b: Item): boolean => {
    const next = turn.body[turn.body.indexOf(b) + 1]
    const twin = next && matching.matches.get(next)
    return twin !== undefined && twin === old.body[old.body.indexOf(a) + 1]
  }
  // When a file is cut between a call and its result, one copy has the call's start time and the other its end time.
  const isCutCall = (a: Item, b: Item): boolean =>
    a.kind === 'command' &&
    (!(a.at > b.at ? old : turn).prompt || goOnAlike(a, b)) &&
    Math.abs(a.at - b.at) < CALL_MS &&
    !hasBetween(both, a, b, TOGETHER_MS)
  const mayBeOne = (a: Item, b: Item): boolean =>
    wasCopied || mayHaveOneTime(a, b) || wasStreamed(a, b) || isCutCall(a, b)
  matching.addEqual(old.body, turn.body, ({ digest }) => digest, mayBeOne)

  const lastReplies = [old, turn].map(({ body }) => body.findLast(({ kind }) => kind === 'reply'))
  const mayDiffer = (item: Item): boolean => item.masked || lastReplies.includes(item)
  matching.addEqual(
    old.body,
    turn.body,
    ({ kind }) => kind,
    (a, b) => (haveOneTime(a, b) || mayDiffer(a) || mayDiffer(b)) && mayBeOne(a, b) && areVersions(a, b),
  )
}

function hasBetween(items: Item[], a: Item, b: Item, marginMs: number): boolean {
  const [from, until] = [Math.min(a.at, b.at) + marginMs, Math.max(a.at, b.at) - marginMs]
  return items.some(({ at }) => at > from && at < until)
}

/** A model does not repeat this much text by chance. */
const NO_COINCIDENCE_CHARS = 200
/** Text that occurs more often than this does not identify a place. */
const PLACES_TRIED = 8

/**
 * Finds the runs that both lists have word for word, though one copy was given new times, and maps their entries from
 * `incoming` to `known`. An entry that both have with the same time is left out.
 */
function retimedCopies(known: Item[], incoming: Item[]): Map<Item, Item> {
  const [isOnlyKnown, isOnlyIncoming] = [onlyIn(known, incoming), onlyIn(incoming, known)]
  const places = grouped([...known.keys()], (at) => (isOnlyKnown[at] ? known[at]?.digest : undefined))
  const matches = new Map<Item, Item>()
  for (let at = 0; at < incoming.length; ) {
    const runs = (places.get(incoming[at]?.digest) ?? []).slice(0, PLACES_TRIED).map((start) => {
      const isShared = (n: number): boolean =>
        isOnlyKnown[start + n] === true &&
        isOnlyIncoming[at + n] === true &&
        known[start + n]?.digest === incoming[at + n]?.digest
      let length = 0
      while (isShared(length)) length++
      return { start, length }
    })
    const { start = 0, length = 0 } = runs.sort((a, b) => b.length - a.length)[0] ?? {}
    const run = incoming.slice(at, at + length)
    if (isCopy(run, at === 0 && start === 0)) {
      run.forEach((item, n) => {
        matches.set(item, known[start + n] as Item)
      })
      isOnlyKnown.fill(false, start, start + length)
    }
    at += Math.max(length, 1)
  }
  return matches
}

function onlyIn(items: Item[], others: Item[]): boolean[] {
  const theirs = new Set(others.map(timeAndText))
  return items.map((item) => item.timed && !theirs.has(timeAndText(item)))
}

/** Users repeat a prompt and clients repeat an error, so only a long reply, or two different prompts, prove a copy. */
function isCopy(run: Item[], opensBoth: boolean): boolean {
  const distinct = [...new Map(run.map((item) => [item.digest, item])).values()]
  const replies = distinct.filter(({ kind }) => kind === 'reply')
  const prompts = distinct.filter(({ kind }) => kind === 'prompt')
  const repliedChars = replies.reduce((sum, { chars }) => sum + chars, 0)
  return repliedChars >= NO_COINCIDENCE_CHARS || (prompts.length > 1 && (opensBoth || replies.length > 1))
}
