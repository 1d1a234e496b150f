/** Wraps `read` in a least-recently-used cache of `most` results. */
export function memoize<Args extends unknown[], Result>(read: (...args: Args) => Result, most: number): typeof read {
  const answers = new Map<string, Result>()
  return (...args) => {
    const question = JSON.stringify(args)
    const answer = answers.get(question) ?? read(...args)
    // A map keeps the order of insertion, so the one unused for longest comes first.
    answers.delete(question)
    answers.set(question, answer)
    if (answers.size > most) answers.delete(answers.keys().next().value ?? '')
    return answer
  }
}

/** Keeps every result, by the argument itself, which may be an object. */
export function memoizeByKey<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>()
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as Value
}
