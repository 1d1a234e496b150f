// Messages as lines. `page.ts` asks for one message at a time, when it comes into view.

import type { Subkind } from '../../model/events.ts'
import { shortened } from '../../model/paths.ts'
import type { Message, MessageEdit, Session } from '../../model/session.ts'
import { inert, inertLine } from '../../model/text.ts'
import { plainRuns, type Run, runsWithin, textOfRuns } from '../../ui/markdown/blocks.ts'
import { countRuns } from '../../ui/terminal/edit.ts'
import type { MarkdownLine } from '../../ui/terminal/markdown.ts'
import { piecesOf } from '../../ui/terminal/runs.ts'

/** It is handed in, so that the list need not wait for it to load. */
export type Markdown = typeof import('../../ui/terminal/markdown.ts')

export interface Line extends MarkdownLine {
  /** In the margin, on the first line of a message. */
  speaker: string
  kind: Message['kind']
  /** The index of the message that it is from. */
  message: number
  /** That of its runs. */
  text: string
}

type Content = MarkdownLine & Partial<Pick<Line, 'speaker'>>

/** The margin is too narrow for the labels of `speakerOf`. */
const SPEAKERS: Partial<Record<Subkind, string>> = {
  plan: 'plan',
  choice: 'you',
  approvedPlan: 'plan',
  memory: 'you',
  refusal: 'refused',
  sent: 'sent',
}

const contentOf = (runs: Run[]): Content => ({ runs, lead: [], hang: [] })

export const blankLine = (kind: Message['kind'], message: number): Line => ({
  ...contentOf([]),
  speaker: '',
  kind,
  message,
  text: '',
})

/** Without `markdown`, replies are as they were written. */
export function linesOf(
  messages: Message[],
  { client, cwd }: Pick<Session, 'client' | 'cwd'>,
  { markdown, width }: { markdown?: Markdown | undefined; width: number } = { width: 0 },
): Line[] {
  return messages.flatMap(({ kind, subkind, text, subagent, result, edits = [] }, message) => {
    const speakers = {
      prompt: subagent ? 'task' : 'you',
      reply: subagent ? 'agent' : client,
      command: result === 'failed' ? '$ ✗' : '$',
      file: 'wrote',
      note: 'note',
    }
    const said =
      kind === 'reply' && markdown
        ? reply(text, markdown, width)
        : typed(kind !== 'file' ? text : edits.length > 0 ? '' : shortened(cwd, text))
    const lines = [...said, ...edits.map((edit) => written(edit, cwd))].map(
      (content, at): Line => ({
        speaker: at === 0 ? ((subkind && SPEAKERS[subkind]) ?? speakers[kind]) : '',
        kind,
        message,
        text: textOfRuns(content.runs),
        ...content,
      }),
    )
    return kind === 'prompt' && !subagent && message > 0 ? [blankLine(kind, message), ...lines] : lines
  })
}

function typed(given: string): Content[] {
  const text = inert(given).replaceAll('\t', '  ').normalize()
  return piecesOf(text).map((range) => contentOf(plainRuns(text.slice(...range))))
}

function reply(text: string, { parseMarkdown, markdownLines }: Markdown, width: number): Content[] {
  const lines = markdownLines(parseMarkdown(text.normalize()), { width, isPrinted: false, hasColour: true })
  return lines.flatMap((line) => {
    const pieces = piecesOf(textOfRuns(line.runs))
    if (pieces.length < 2) return line
    return runsWithin(line.runs, pieces).map((runs, at) => ({ ...line, runs, lead: at === 0 ? line.lead : line.hang }))
  })
}

function written(edit: MessageEdit, cwd: string | null): Content {
  const name = inertLine(shortened(cwd, edit.path)).normalize()
  return { ...contentOf([...plainRuns(name), ...countRuns(edit)]), speaker: edit.isDeleted ? 'deleted' : 'wrote' }
}
