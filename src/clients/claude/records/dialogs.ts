// Words typed into a dialog. They reach the model with the result of the call that the dialog was about.
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Say } from '../../client.ts'
import { textOf } from '../../shared/records.ts'
import { messageIn, withoutContext, withoutPasteTags } from './typed.ts'

/** As the terminal, a subagent's dialog and the editors word it. */
const REFUSAL =
  /^(?:The user doesn't want to (?:proceed|take)|Permission for this tool use was denied)[^\n]{0,240}?(?:he user said:\n|following reason for the rejection:)/
const AFTER_REFUSAL = "\n\nNote: The user's next message may contain"
/** An editor lets the user comment on passages of a plan. */
const PLAN_COMMENTS = /^(?:User chose to stay in plan mode[^\n]*\s+)?Comments on the plan:\n/
/** What the client says for the user who leaves its questions, followed by the answers so far. */
const LEFT_QUESTIONS = /^The user (?:wants to clarify these questions|has indicated they have provided enough answers)/
const NO_ANSWER = /^(?:\((?:notes only|no option selected|See attached image|Image attached)\)|\[No preference\])$/
/** What the client itself puts beside a result. */
const CLIENT_TEXT = /^(?:Tool loaded\.$|\[Request interrupted by user|\[Image[: ]|\(See attached image\)$)/
const OPTIONS_KEPT = 32

export function sayTyped(words: string | undefined, say: Say): void {
  const text = words && withoutPasteTags(words).trim()
  if (text && !NO_ANSWER.test(text)) say({ type: 'prompt', text, inDialog: true })
}

/** The options of a call's questions. Conductor's tool has them as plain texts. */
export function optionsOf({ questions }: Json): string[] {
  return objects(questions)
    .flatMap(({ options }): unknown[] => (Array.isArray(options) ? options : []))
    .flatMap((option) => string(option) ?? string(object(option).label) ?? [])
    .slice(0, OPTIONS_KEPT)
    .map((label) => storable(label.trim(), LIMITS.commandChars))
}

export function readRefusal(result: Json, row: Json, offered: string[] | undefined, say: Say): void {
  const text = textOf(result.content)
  const lead = (REFUSAL.exec(text) ?? PLAN_COMMENTS.exec(text))?.[0]
  const words = string(row.userFeedback) ?? (lead && text.slice(lead.length).split(AFTER_REFUSAL, 1)[0])
  if (!words) return
  if (LEFT_QUESTIONS.test(words)) {
    for (const [, answer] of words.matchAll(/^ {2}Answer: (.*)/gm)) readAnswer(answer, offered ?? [], say)
    for (const [, notes] of words.matchAll(/^ {2}User notes: (.*)/gm)) sayTyped(notes, say)
  } else if (row.feedbackTyped !== false) sayTyped(words, say)
}

/** Words that go with an approval are a block of text after the result. */
export function readApproval(block: Json, say: Say): void {
  const text = withoutContext(string(block.text) ?? '')
  if (!CLIENT_TEXT.test(text) && !messageIn(text)) sayTyped(text, say)
}

export function readAnswers(result: Json, row: Json, offered: string[], say: Say): void {
  const outcome = object(row.toolUseResult)
  const options = [...offered, ...optionsOf(outcome)]
  const [answers, annotations] = [object(outcome.answers), object(outcome.annotations)]
  for (const question of Object.keys({ ...answers, ...annotations })) {
    const { notes, unanswered } = object(annotations[question])
    for (const each of unanswered ? [] : [answers[question]].flat()) readAnswer(string(each), options, say)
    // Some versions repeat a typed answer as its notes.
    if (string(notes)?.trim() !== string(answers[question])?.trim()) sayTyped(string(notes), say)
  }
  sayTyped(string(outcome.response), say)

  // Conductor's tool answers with a numbered list.
  const [lead, ...listed] = textOf(result.content).split(/\n\d+\. /)
  if (lead === 'User responses:') for (const answer of listed) readAnswer(answer, options, say)
}

/** Where several options can be picked, the answer lists them with commas, and then whatever was typed. */
function readAnswer(answer: string | undefined, options: string[], say: Say): void {
  const spellings = options.flatMap((label) => [label, JSON.stringify(label)]).sort((a, b) => b.length - a.length)
  let rest = storable(answer?.trim() ?? '', LIMITS.messageChars)
  const picked = new Set<string>()
  for (;;) {
    const label = spellings.find((each) => !picked.has(each) && `${rest}, `.startsWith(`${each}, `))
    if (!label) break
    picked.add(label)
    rest = rest.slice(label.length + ', '.length)
  }
  // With words after it, a label may as well have been typed: "No, use the other table".
  if (rest) sayTyped(answer, say)
  else if (picked.size > 0) say({ type: 'note', subkind: 'choice', text: [...picked].join(', ') })
}
