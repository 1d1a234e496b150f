// The place in a session, as the address's `place` spells it: `start`, `end`, or `KEY_TOP` with `_open` if unfolded.
import type { Place } from './scroll-anchor.ts'

export function placeText(place: Place, isOpen: boolean): string {
  return typeof place === 'string' ? place : `${place.key}_${Math.round(place.top)}${isOpen ? '_open' : ''}`
}

export function parsePlace(text: string): { place: Place; isOpen: boolean } | undefined {
  if (text === 'start' || text === 'end') return { place: text, isOpen: false }
  const [, key, top, open] = /^([\da-z-]+)_(-?\d{1,7})(_open)?$/.exec(text) ?? []
  return key ? { place: { key, top: Number(top) }, isOpen: !!open } : undefined
}

/** Keeps the address short. */
const MOST_UNFOLDED = 50

/** The address's `unfolded`: the keys of the rows that were unfolded last. */
export const unfoldedText = (keys: Iterable<string>): string => [...keys].slice(-MOST_UNFOLDED).join('.')

export const parseUnfolded = (text: string): string[] => text.split('.').filter(Boolean).slice(-MOST_UNFOLDED)
