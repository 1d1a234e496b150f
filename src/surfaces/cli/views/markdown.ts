// `show --format markdown`. Nothing that was said can break out of its message, run, or load from the network.

import { fromMarkdown } from 'mdast-util-from-markdown'
import { recapLines } from '../../../model/recap.ts'
import type { Conversation, Message, Session } from '../../../model/session.ts'
import { isDialogue, speakerOf } from '../../../model/speaker.ts'
import { failureText, GONE_MARK } from '../../../model/state-words.ts'
import { inert, inertLine } from '../../../model/text.ts'
import { momentOf } from '../../../model/time.ts'
import type { Work } from '../../../model/work/work.ts'
import { commitTexts, fileTexts, resultText } from './work.ts'

interface Node {
  type: string
  position?: { start: { offset?: number | undefined }; end: { offset?: number | undefined } } | undefined
  children?: Node[]
}

const text = (plain: string): string =>
  inertLine(plain)
    .trim()
    .replace(/[\\`*_[\]<>&#~|$]|^[-+]|(?<=^\d+)[.)](?= |$)/g, '\\$&')
const ticks = (plain: string, least: number): string =>
  '`'.repeat((plain.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))
const fenced = (plain: string, language: string): string =>
  `${ticks(plain, 3)}${language}\n${plain}\n${ticks(plain, 3)}`

/** Prompts, replies and notes; with `full`, also commands, edits and subagents. */
export function markdownOf(session: Session, conversation: Conversation, work: Work, full: boolean): string {
  const { client, id, title, cwd, branch, startedAt, updatedAt, failure, concerns } = session
  const { messages, todos, recap } = conversation
  const facts = {
    Session: `${client} ${id}`,
    Folder: cwd,
    Branch: branch,
    Source: session.sourceGone ? `${GONE_MARK}, so this is what perch kept` : null,
    Failed: failure && failureText(failure, Date.now()),
  }
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n')
  const section = (name: string, items: string[]): string[] => (items.length > 0 ? [`## ${name}`, list(items)] : [])
  const shown = full ? messages : messages.filter(isDialogue)
  const speakers = shown.map((message) => speakerOf(message, client).label)
  return [
    `# ${text(title ?? id)}`,
    list([
      ...Object.entries(facts).flatMap(([name, fact]) => (fact ? `${name}: ${text(fact)}` : [])),
      ...concerns.map(({ says }) => `Concern: ${text(says)}`),
      `Active: ${momentOf(startedAt)} to ${momentOf(updatedAt)}`,
    ]),
    ...shown.flatMap((message, index) => [
      ...(speakers[index] === speakers[index - 1] ? [] : [`## ${speakers[index]}, ${momentOf(message.at)}`]),
      bodyOf(message),
    ]),
    ...section('Files written', fileTexts(session, conversation, work).map(text)),
    ...section('Commits and pull requests', commitTexts(work).map(text)),
    ...section(
      'Tasks',
      todos.map(({ status, content }) => `[${status === 'completed' ? 'x' : ' '}] ${text(content)}`),
    ),
    ...section(`Summary by ${recap.by}`, recap.by ? recapLines(recap).map((line) => text(line.join(': '))) : []),
  ].join('\n\n')
}

function bodyOf(message: Message): string {
  const { kind, text: said, output } = message
  const plain = inert(said).trimEnd()
  if (kind === 'file') return `Wrote ${text(said)}`
  if (kind === 'command') {
    const result = resultText(message)
    const blocks = [fenced(plain, 'sh'), result && `Result: ${result}`, output && fenced(inert(output), 'text')]
    return blocks.filter(Boolean).join('\n\n')
  }
  if (kind !== 'reply') return fenced(plain, 'text')
  // A reply is Markdown already. The quote ends whatever it left open.
  const quote = (markdown: string): string => markdown.replace(/^/gm, '> ')
  const safe = disarmed(quote(plain))
  // An escape can change how the text after it is read.
  return disarmed(safe) === safe ? safe : quote(fenced(plain, 'markdown'))
}

/** Raw HTML and images become text; code keeps its `<`. */
function disarmed(markdown: string): string {
  if (!/<|!\[/.test(markdown)) return markdown
  let [result, done] = ['', 0]
  const visit = ({ type, position, children = [] }: Node): void => {
    if (type !== 'html' && !type.startsWith('image')) return void children.forEach(visit)
    const [start, end] = [position?.start.offset ?? done, position?.end.offset ?? done]
    result += markdown.slice(done, start) + markdown.slice(start, end).replace(/[\\`<[\]~]/g, '\\$&')
    done = end
  }
  visit(fromMarkdown(markdown))
  return result + markdown.slice(done)
}
