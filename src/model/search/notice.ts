/** What every surface says above results that are only near what was asked for. */
export function guessNotice({
  found,
  isGuess,
}: {
  found: { missing: string[] }[]
  isGuess: boolean
}): string | undefined {
  if (!isGuess || found.length === 0) return undefined
  return found.every(({ missing }) => missing.length > 0)
    ? 'no session has all the words; these have some'
    : 'no session has all the words as typed; these have near ones'
}
