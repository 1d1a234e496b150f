interface Result {
  found: { missing: string[] }[]
  isGuess: boolean
}

/** What every surface says above results that are only near what was asked for. */
export function guessNotice({ found, isGuess }: Result): string | undefined {
  if (!isGuess || found.length === 0) return undefined
  const lacksPhrase = found[0]?.missing.some((lacked) => lacked.startsWith('"'))
  if (lacksPhrase) return 'no session has all that is in quotes; these have some of it'
  return found.every(({ missing }) => missing.length > 0)
    ? 'no session has all the words; these have some'
    : 'no session has all the words as typed; these have near ones'
}
