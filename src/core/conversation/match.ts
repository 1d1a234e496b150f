// Tells which entries of two readings of one conversation are the same. Records have no id that every client keeps,
// so turns are matched by their words and times, from the surest sign to the least, and then the entries within them.
import { areVersions, type Item } from './item.ts'

/** A prompt and what follows it. A reading's first turn is what comes before any prompt, and is often empty. */
interface Turn {
  index: number
  prompt: Item | undefined
  body: Item[]
  twin?: Turn
}

/** Two turns with this much in common are one turn that was copied, whatever their times say. */
const NO_COINCIDENCE_CHARS = 200

/** Maps each entry of `incoming` to the same entry of `known`. An item that is in both lists is its own match. */
export function matchEntries(known: Item[], incoming: Item[]): Map<Item, Item> {
  const matching = new Matching()
  const isKnown = new Set(known)
  for (const item of incoming) if (isKnown.has(item)) matching.add(item, item)
  const [before, after] = [turnsOf(known), turnsOf(incoming)]
  matchTurns(before, after)
  for (const { prompt, twin } of after) if (prompt && twin?.prompt) matching.add(twin.prompt, prompt)

  const pairs = [...after.flatMap((turn): Pair[] => (turn.twin ? [[turn.twin, turn]] : [])), ...cutPairs(before, after)]
  for (const [old, turn] of pairs) matching.addEqual(old.body, turn.body, timeAndText)
  // A reply is still itself where its prompt was dropped or edited. One that only shares a new prompt's time is not.
  const strays = after.flatMap(({ prompt, twin, body }) => body.filter(({ at }) => twin || at !== prompt?.at))
  matching.addEqual(known, strays, timeAndText)
  for (const [old, turn] of pairs) matchBodies(matching, old, turn)
  return matching.matches
}

type Pair = [known: Turn, incoming: Turn]
type KeyOf<Each> = (each: Each) => string | undefined

const timeAndText: KeyOf<Item> = ({ timed, at, digest }) => (timed ? `${at} ${digest}` : undefined)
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

function matchTurns(before: Turn[], after: Turn[]): void {
  const asked = (turns: Turn[]): Asked[] => turns.filter((turn): turn is Asked => turn.prompt !== undefined)
  const [known, incoming] = [asked(before), asked(after)]
  const latest = known.reduce((at, { prompt }) => (prompt.timed ? Math.max(at, prompt.at) : at), 0)
  const words = ({ prompt, body }: Asked): string => [prompt, ...body].map(({ digest }) => digest).join(' ')
  const chars = ({ body }: Turn): number => body.reduce((sum, item) => sum + item.chars, 0)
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
  const byItem = new Map(known.map((turn) => [turn.prompt, turn]))
  for (const turn of incoming) {
    const twin = byItem.get(turn.prompt)
    if (twin) [turn.twin, twin.twin] = [twin, turn]
  }
  match((turn) => (turn.prompt.timed ? `${turn.prompt.at} ${words(turn)}` : undefined))
  match(({ prompt }) => timeAndText(prompt))
  // A short turn that is later than all that is known is the same thing asked again, as "continue" often is.
  match(words, (old, turn) => {
    if (mayHaveOneTime(old.prompt, turn.prompt)) return true
    return chars(turn) >= NO_COINCIDENCE_CHARS || (chars(turn) > 0 && turn.prompt.at <= latest)
  })
  // Two readings that open with the same few turns are copies, though one was given new times.
  const differsAt = known.findIndex((old, at) => {
    const turn = incoming[at]
    return turn?.prompt.digest !== old.prompt.digest || !beginAlike(old, turn)
  })
  const opening = differsAt < 0 ? known : known.slice(0, differsAt)
  const copied = new Set(opening.map(({ prompt }) => prompt.digest)).size > 1 ? opening.length : 0
  match(
    ({ prompt }) => prompt.digest,
    (old, turn) =>
      (mayHaveOneTime(old.prompt, turn.prompt) || (old.index === turn.index && old.index <= copied)) &&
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
}

/** A reading that lost its head begins with the end of the turn before its first whole one. */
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
  // A reply's time can move while it is streamed. A command with another time was run again.
  const mayBeOne = (a: Item, b: Item): boolean =>
    wasCopied || mayHaveOneTime(a, b) || (a.kind === 'reply' && (isOneTurn || !(old.prompt || turn.prompt)))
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

function grouped<Each>(all: Each[], keyOf: KeyOf<Each>): Map<string | undefined, Each[]> {
  const groups = new Map<string | undefined, Each[]>()
  for (const each of all) {
    const key = keyOf(each)
    if (key !== undefined && !groups.get(key)?.push(each)) groups.set(key, [each])
  }
  return groups
}
