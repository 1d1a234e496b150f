// The editor, the desktop app and `/ide` send one text: sections of context, a heading, and then what was typed.
import { objects, parseObject, string } from '../../../model/json.ts'

const REQUEST = /^## My request(?: for Codex)?:/gm
/** Any other first section is known by the empty line before it, which a typed text never has, or by "for Codex". */
const FIRST_SECTION =
  /^(?:\n+[#<]|# (?:Context from my IDE|(?:Files|Applications) \w+ by the user|Selected text|(?:Diff|Browser) comments|Response annotations|In app browser|Chrome tabs|MCP app context|Worktree instructions|Failing PR checks|Pull request)|## (?:My request|Prior conversation|Referenced |Code review guidelines|Pull request|Auto resolve)|<in-app-browser-context|The attached pasted text)/
const COMMENT_HEADING = /^(?:## (?:User Comment|Comment|Requested annotation) \d+|# [^\n:]{1,60}:)$/m
const CAPTION = /\n?The next image (?:shows|is|was) /

/** What was typed: the request, then the comments that were left on a diff, a page or a reply. */
export function unwrapped(message: string): string {
  const heading = message.includes('## My request') ? [...message.matchAll(REQUEST)].at(-1) : undefined
  if (!heading) return message
  if (!FIRST_SECTION.test(message) && !(heading[0].endsWith('Codex:') && /^\s*[#<]/.test(message))) return message
  const context = message.slice(0, heading.index)
  const comments = [...commentsIn(context), ...annotationsIn(context)]
  const request = message.slice(heading.index + heading[0].length)
  // Each comment's screenshot follows the request, under a caption.
  const own = comments.length > 0 ? (request.split(CAPTION, 1)[0] ?? '') : request
  return [own, ...comments].flatMap((text) => text.trim() || []).join('\n\n')
}

/** Those that were taken over from a pull request are someone else's. */
function commentsIn(context: string): string[] {
  const start = context.search(/^# (?:Diff|Browser) comments:$/m)
  const blocks = start < 0 ? [] : context.slice(start).split(COMMENT_HEADING)
  return blocks.flatMap((block) => {
    const at = block.indexOf('\nComment:\n')
    if (at < 0 || /^Pull request(?: discussion)?: /m.test(block.slice(0, at))) return []
    return block.slice(at + '\nComment:\n'.length).split('\n<in-app-browser-context', 1)
  })
}

function annotationsIn(context: string): string[] {
  const list = parseObject(`{"list":${tagged('response-annotations', context)}}`)?.list
  return objects(list).flatMap(({ annotation, comment }) => string(annotation ?? comment) ?? [])
}

/** What stands between the first `<tag>` and the last `</tag>`. */
export function tagged(tag: string, text: string): string | undefined {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)]
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined
}
