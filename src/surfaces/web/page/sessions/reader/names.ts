// A message's name in the address. It is made of its time and its words, since its number changes when a subagent's
// messages go before it.
import { hashOf } from '../../../../../model/hash.ts'
import type { Message } from '../../../../../model/session.ts'
import { perMessage } from './per-message.ts'

const NAME = /^([\da-z]+)-([\da-z]+)(?:-\d+)?$/
/** A hook's copy of a message gives way to the transcript's, whose time differs a little. */
const SAME_MESSAGE_MS = 60_000

const wordsOf = perMessage(({ kind, subagent, text }) => {
  const [hash] = hashOf(`${subagent} ${text}`)
  return kind.charAt(0) + (hash >>> 0).toString(36)
})
const plainNameOf = perMessage((message) => `${Math.max(0, Math.round(message.at)).toString(36)}-${wordsOf(message)}`)

/** In the order of `messages`, and no two alike. */
export function namesOf(messages: Message[]): string[] {
  const counts = new Map<string, number>()
  return messages.map((message) => {
    const name = plainNameOf(message)
    const count = (counts.get(name) ?? 0) + 1
    counts.set(name, count)
    return count > 1 ? `${name}-${count}` : name
  })
}

export interface Named {
  index: number
  /** The message is not there, and `index` is the nearest in time. */
  isMissing: boolean
}

/** Undefined if `name` is not a message's name at all, or there are no messages. */
export function messageNamed(name: string, messages: Message[], names: string[]): Named | undefined {
  const exact = names.indexOf(name)
  if (exact >= 0) return { index: exact, isMissing: false }
  const [, time, words] = NAME.exec(name) ?? []
  if (!time || !words) return undefined
  const at = Number.parseInt(time, 36)
  const byDistance = messages
    .map((message, index) => ({ message, index, distance: Math.abs(message.at - at) }))
    .sort((a, b) => a.distance - b.distance)
  const alike = byDistance.filter(({ message }) => wordsOf(message) === words)
  const moved = alike.find(({ distance }) => distance <= SAME_MESSAGE_MS)
  // Some clients write a reply while it grows.
  const atThatTime = byDistance.filter(({ message, distance }) => distance === 0 && wordsOf(message)[0] === words[0])
  const found = moved ?? (atThatTime.length === 1 ? atThatTime[0] : undefined)
  const nearest = found ?? byDistance[0]
  return nearest && { index: nearest.index, isMissing: !found }
}
