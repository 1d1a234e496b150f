// Tells what was typed in Gemini CLI and Qwen Code from what they wrap around it, and from options that were picked.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, objects, string } from '../../model/json.ts'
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

// The built-in commands of Gemini CLI and Qwen Code that send nothing to the model. Any other name is a custom
// command, a skill, or one such as `/plan` that passes its words on.

export const OWN_COMMANDS = new Set(
  `about agents approval-mode arena auth branch bug cd chat clear commands compress compress-fast config copy corgi
  curator delete dir directory docs doctor editor effort exit export export-session extensions footer forget help
  history hooks ide import-config language lsp mcp memory model new output-style permissions policies privacy quit
  rename reset restore resume rewind settings setup-github shortcuts skills stats status summary tasks terminal-setup
  theme tools trust usage vim voice`.split(/\s+/),
)

export function isOwnCommand(line: string): boolean {
  return OWN_COMMANDS.has(/^[/?](\S*)/.exec(line)?.[1] ?? '')
}

// Gemini CLI and Qwen Code record an answer in the same way whether it was picked or typed. Only the options tell.

export interface Question {
  header: string
  labels: string[]
  multiple: boolean
}

const BETWEEN_PICKS = ', '

export function questionsOf(args: Json): Question[] {
  return objects(args.questions).map(({ header, type, options, multiSelect }) => ({
    header: string(header) ?? '',
    labels: type === 'yesno' ? ['Yes', 'No'] : objects(options).flatMap(({ label }) => string(label) ?? []),
    multiple: multiSelect === true,
  }))
}

/** Where several may be picked, the answer lists them, with any typed words last. */
export function answerEvents(question: Question | undefined, answer: string): SessionEvent[] {
  const labels = question?.labels.toSorted((a, b) => b.length - a.length) ?? []
  const picked: string[] = []
  let typed = answer.trim()
  const comesNext = (label: string): boolean =>
    !picked.includes(label) && (typed === label || (!!question?.multiple && typed.startsWith(label + BETWEEN_PICKS)))
  for (let label = labels.find(comesNext); label; label = labels.find(comesNext)) {
    picked.push(label)
    typed = typed.slice(label.length + BETWEEN_PICKS.length)
  }
  return [
    ...(picked.length > 0 ? [{ type: 'note', subkind: 'choice', text: picked.join(BETWEEN_PICKS) } as const] : []),
    ...(typed ? [{ type: 'prompt', text: typed, inDialog: true } as const] : []),
  ]
}
