/** The queries that searches are timed on. `id` is the session that must come first. */
export function queriesFor({ needles }) {
  const planted = (kind) => needles.find((needle) => needle.kind === kind)
  return {
    'rare word': planted('word in a prompt'),
    // The generator's most frequent word: nearly every session has it.
    'common word': { query: 'the' },
    // Every word of it is among the most frequent, which is the worst case.
    sentence: { query: 'where did I fix the error in the login test for the cache server' },
    typo: planted('typo'),
  }
}

/** By name, `find` on each of those queries and on none, checked to give the right answer. */
export function findCommands({ truth, perch, perchJson }) {
  const entries = Object.entries({ ...queriesFor(truth), 'no query': {} }).map(([kind, { query = [], id }]) => {
    const args = ['find'].concat(query)
    const [first] = perchJson(...args)
    if (!first || (id && first.id !== id)) throw new Error(`perch ${args.join(' ')} gives a wrong answer`)
    return [`find, ${kind}`, perch(...args)]
  })
  return Object.fromEntries(entries)
}
