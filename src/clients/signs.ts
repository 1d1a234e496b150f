import type { Capability, Support } from './client.ts'

const WORDS: Record<Capability, string> = {
  open: 'which sessions are open',
  working: 'when one works',
  waiting: 'when one waits for you',
  outcome: 'how a turn ended',
}

export function capabilitiesAddedByHooks({ withHooks, withoutHooks }: Support): Capability[] {
  return withHooks?.filter((sign) => !withoutHooks.includes(sign)) ?? []
}

export function inWords(signs: Capability[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(signs.map((sign) => WORDS[sign]))
}
