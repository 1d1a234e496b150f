// What the person typed, out of the text of a user's message. Nothing marks a plugin's own messages and additions,
// so those of oh-my-opencode, the most used, are known by their wording.
import type { SessionEvent } from '../../model/events.ts'
import { commandOf, type Place } from './templates.ts'

export interface Request {
  at: number | undefined
  texts: string[]
  /** On lines of files, in the desktop or web app. */
  comments: string[]
  hasFiles: boolean
}

const PLUGIN_START =
  /^\s*(<system-reminder>\s*)?\[(SYSTEM DIRECTIVE: OH-MY-OPENCODE|SYSTEM REMINDER - |BACKGROUND TASK [A-Z]+\]|ALL BACKGROUND TASKS )/
const PLUGIN_END = /<!-- OMO_INTERNAL_[A-Z]+ -->\s*$/
const END_CHARS = 64
/** A keyword in the prompt adds one or more such blocks, before it or after it, with a rule between. */
const MODE = /^(?:\[(?:search|analyze|team)-mode\]\n|<((?:ultrawork|hyperplan)-mode)>\n)/
const RULE = '\n\n---\n\n'
const PLUGIN_COMMAND = /^<auto-slash-command>\n# (\/\S+) Command\n/
const PLUGIN_TEMPLATE = /^<(command|skill)-instruction>\n/

export function requestEvents(place: Place, { at, texts, comments, hasFiles }: Request): SessionEvent[] {
  const typed = texts.flatMap((text) => typedIn(place, text) ?? [])
  const prompts = typed.length > 0 ? [typed.join('\n'), ...comments] : comments
  // Whether the model was called for a plugin's message shows in what follows it.
  if (prompts.length === 0) return hasFiles && texts.length === 0 ? [{ type: 'prompt', text: '', at }] : []
  return prompts.map((text, index) => ({ type: 'prompt', text, ...(index > 0 && { inDialog: true }), at }))
}

/** Undefined when none of it was typed. */
export function typedIn(place: Place, text: string): string | undefined {
  const words = withoutModes(text)
  if (PLUGIN_START.test(words) || PLUGIN_END.test(text.slice(-END_CHARS))) return undefined
  const name = PLUGIN_COMMAND.exec(words)?.[1]
  if (name) {
    const head = words.slice(0, words.indexOf('\n**Scope**: ') + 1)
    return `${name} ${between(`${head}**`, '**User Arguments**: ', '\n\n**') ?? ''}`.trimEnd()
  }
  if (PLUGIN_TEMPLATE.test(words)) return between(words, '<user-request>', '</user-request>')?.trim() || undefined
  return commandOf(place, words) ?? words
}

function withoutModes(text: string): string {
  let rest = text
  for (let mode = MODE.exec(rest); mode; mode = MODE.exec(rest)) {
    // A tagged block has rules of its own, and may end with one.
    const end = mode[1] ? rest.indexOf(`</${mode[1]}>`) : 0
    const rule = end < 0 ? end : rest.indexOf(RULE, end)
    if (rule < 0) break
    rest = rest.slice(rule + RULE.length).replace(/^\n*---\n\n/, '')
  }
  for (let rule = rest.indexOf(RULE); rule >= 0; rule = rest.indexOf(RULE, rule + 1)) {
    if (MODE.test(rest.slice(rule + RULE.length, rule + END_CHARS))) return rest.slice(0, rule)
  }
  return rest
}

function between(text: string, open: string, close: string): string | undefined {
  const start = text.indexOf(open)
  const end = start < 0 ? -1 : text.indexOf(close, start + open.length)
  return end < 0 ? undefined : text.slice(start + open.length, end)
}

/** `opencode run` puts quotes around an argument with a space, and what is piped to it on the next lines. */
export function unquoted(text: string): string {
  if (!text.startsWith('"')) return text
  let end = text.indexOf('"', 1)
  while (end > 0 && text[end - 1] === '\\') end = text.indexOf('"', end + 1)
  const [argument, rest] = [text.slice(1, end), text.slice(end + 1)]
  if (end < 0 || !argument.includes(' ') || (rest !== '' && !rest.startsWith('\n'))) return text
  return argument.replaceAll('\\"', '"') + rest.trimEnd()
}
