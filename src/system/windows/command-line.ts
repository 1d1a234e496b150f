// Windows hands a program one string. This splits it as Microsoft's C runtime does ("Parsing C command-line
// arguments"), and Node and Rust with it.

export function splitCommandLine(line: string): string[] {
  // In the program's name, a backslash escapes nothing.
  const [program = ''] = /^(?:"[^"]*"?|[^ \t"])*/.exec(line) ?? []
  const words = line ? [program.replaceAll('"', '')] : []
  let [word, isQuoted] = [undefined as string | undefined, false]
  for (const [piece, slashes = '', quotes] of line.slice(program.length).matchAll(/(\\*)("+)|\\+|[ \t]+|[^\\" \t]+/g)) {
    if (!isQuoted && /^[ \t]/.test(piece)) {
      if (word !== undefined) words.push(word)
      word = undefined
      continue
    }
    word = (word ?? '') + (quotes ? '\\'.repeat(slashes.length >> 1) + '"'.repeat(slashes.length % 2) : piece)
    for (let left = quotes ? quotes.length - (slashes.length % 2) : 0; left > 0; left--) {
      if (isQuoted && left > 1) {
        word += '"'
        left--
      } else isQuoted = !isQuoted
    }
  }
  return word === undefined ? words : [...words, word]
}
