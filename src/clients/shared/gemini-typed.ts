// What Gemini CLI and Qwen Code wrap around a prompt.
import { textsOf } from './gemini-calls.ts'

const ATTACHED = /--- Content from referenced (?:files|context) ---|<hook_context>|<qwen:[\w-]+>/
const ATTACHED_PART = new RegExp(`^\\s*(?:${ATTACHED.source})`)
const [REMINDER, REMINDER_END] = ['<system-reminder>', '</system-reminder>']
/** Older versions keep only what `/init` stands for. */
const INIT =
  /^You are (?:an AI agent that brings the power of Gemini directly into the terminal|Qwen Code, an interactive CLI agent)\. (?:Your task is to a|A)nalyze the current directory/

/** A message's text, without the reminders before it or the files and hooks' context after it. */
export function ownText(content: unknown): string {
  let text = beforeAttachments(content).trim()
  while (text.startsWith(REMINDER)) {
    const end = text.indexOf(REMINDER_END)
    if (end < 0) break
    text = text.slice(end + REMINDER_END.length).trimStart()
  }
  return INIT.test(text) ? '/init' : text
}

/** Where the parts are kept apart, a mark inside one was typed. */
function beforeAttachments(content: unknown): string {
  if (typeof content === 'string') return content.split(ATTACHED, 1)[0] ?? ''
  const parts = textsOf(content)
  const at = parts.findIndex((part) => ATTACHED_PART.test(part))
  return (at < 0 ? parts : parts.slice(0, at)).join('')
}
