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
