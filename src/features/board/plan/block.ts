// Adds a block to the end of a user's file, and takes it out again. A block is ASCII, so it can follow text in any
// encoding but UTF-16, and the bytes around it are never decoded.

/** Undefined stands for no file. */
type Content = Buffer | undefined

/** What goes between `text` and a block, so that a blank line parts them. */
function gapAfter(text: string): string {
  return !text.trim() || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n'
}

export function withBlock(before: Content, block: string): Buffer {
  if (before?.includes(0)) throw new Error('it is not UTF-8 text')
  const text = before?.toString() ?? ''
  const added = (gapAfter(text) + block).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n')
  return Buffer.concat([before ?? Buffer.alloc(0), Buffer.from(added)])
}

/** A formatter or git may have changed its white space. Any other change makes it the user's. */
function patternOf(block: string): RegExp {
  const words = block.trim().split(/\s+/)
  return new RegExp(`${words.map((word) => word.replace(/[^\w]/g, '\\$&')).join('\\s+')}(?:\\r?\\n)?`)
}

export function hasBlock(content: Content, block: string): boolean {
  return content !== undefined && patternOf(block).test(content.toString('latin1'))
}

/**
 * `original` is the file before the block, whose `text` is undefined if there was none. Without it, the file is
 * taken to have ended in one newline, or else to have been made for the block.
 */
export function withoutBlock(content: Content, block: string, original?: { text: string | undefined }): Content {
  const text = content?.toString('latin1') ?? ''
  const found = patternOf(block).exec(text)
  if (!found) return content
  const [head, tail] = [text.slice(0, found.index), text.slice(found.index + found[0].length)]
  const newline = found[0].includes('\r\n') ? '\r\n' : '\n'
  const gap = original?.text === undefined ? '\n' : gapAfter(original.text)
  // Text that was added below the block must not join the line above it.
  const added = newline.repeat(tail ? Math.min(gap.length, 1) : gap.length)
  const hasGap = head.endsWith(added.length > newline.length ? added : `\n${added}`)
  const rest = Buffer.from(head.slice(0, head.length - (hasGap ? added.length : 0)) + tail, 'latin1')
  return original?.text === undefined && !rest.toString().trim() ? undefined : rest
}
