// What the person typed, out of a user message. pi stores it with skills, files and notes on images put in.

const SKILL = /^<skill name="([^"]+)"[^>]*>/
const SKILL_END = /\n<\/skill>(?:\n\n|\s*$)/
const FILE = /^<file name="(?:[/\\]|[A-Za-z]:)/
const FILE_NAMES = /(?:^|<\/file>\n)<file name="([^"\n]+)">/g
const FILE_END = '</file>\n'
const IMAGE_NOTE = /^\[Image(?:: original \d| converted from | omitted: ).*\]$/

export function typedIn(message: string): string {
  const text = withoutImageNotes(message)
  return skillCommand(text) ?? withoutFiles(text)
}

/** `/skill:name words` is stored with the whole skill in its place. */
function skillCommand(text: string): string | undefined {
  const name = SKILL.exec(text)?.[1]
  const end = name && SKILL_END.exec(text)
  return end ? `/skill:${name} ${text.slice(end.index + end[0].length)}`.trimEnd() : undefined
}

/** `pi @FILE words` puts each file before the words. A file may hold the closing tag too. */
function withoutFiles(text: string): string {
  const end = FILE.test(text) ? `${text}\n`.lastIndexOf(FILE_END) : -1
  if (end < 0) return text
  const words = text.slice(end + FILE_END.length).trim()
  return words || Array.from(text.matchAll(FILE_NAMES), ([, path]) => `@${path}`).join(' ')
}

function withoutImageNotes(text: string): string {
  const start = text.endsWith(']') ? text.lastIndexOf('\n\n[Image') : -1
  if (start < 0) return text
  const notes = text.slice(start + 2).split('\n')
  return notes.every((note) => IMAGE_NOTE.test(note)) ? text.slice(0, start) : text
}
