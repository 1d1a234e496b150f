// A command or an edit in a conversation: one line, which unfolds.
import type { Message, MessageEdit, Session, Step as WholeStep } from '../../../../model/session.ts'
import { clip, plural } from '../../../../model/text.ts'
import type { Find } from '../../../../ui/markdown/blocks.ts'
import { Counts, totalCounts } from '../../../../ui/page/diff.tsx'
import { fileName } from '../../../../ui/page/diff-rows.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { WithMatches } from '../../../../ui/page/prose.tsx'
import { allTextsOfBody, StepBody } from './step-body.tsx'
import { baseName, EditLine } from './step-edit.tsx'
import type { StepReads } from './step-reads.ts'

interface StepProps {
  /** Of the kind `command` or `file`. */
  message: Message
  /** What to mark in a text. */
  find?: Find | undefined
  /** It marks `allTextsOfStep`, and otherwise `textsOfStep`. */
  findsAll: boolean
  reads: StepReads
  isOpen: boolean
  onToggle: () => void
  session: Pick<Session, 'cwd'>
}

/** More than a line has room for, and no more than a screen reader should read as a button's name. */
const LINE_CHARS = 240
const RESULT_TONES = { ok: 'done', failed: 'failed', refused: 'waiting', unfinished: 'idle' }

/** Where a search's words are looked for, in the order drawn. */
export function textsOfStep({ kind, text, output, edits = [] }: Message): string[] {
  if (kind === 'file') return [fileName(null, text)]
  return [text, ...(output ? [output] : []), ...edits.map(({ path }) => baseName(path))]
}

/** Where typed text is looked for: also in the diffs that it has, and in what `whole` adds once that has been read. */
export function allTextsOfStep(message: Message, whole: WholeStep | undefined): string[] {
  return [...(message.kind === 'file' ? textsOfStep(message) : []), ...allTextsOfBody(message, whole)]
}

/** Its root is a `div`, for the caller to put in a row. */
export function Step({ message, find, isOpen, onToggle, session, ...rest }: StepProps) {
  const { kind, text, edits = [] } = message
  return (
    <div class="step">
      <button type="button" class="row" aria-expanded={isOpen} onClick={onToggle}>
        <Icon name="chevron" />
        {kind === 'file' ? (
          <EditLine path={edits[0]?.path ?? text} edit={edits[0]} cwd={session.cwd} sought={text} find={find} />
        ) : (
          <>
            <Icon name="prompt" label="Ran" />
            <code class="fill">
              <WithMatches text={clip(text, LINE_CHARS)} find={isOpen ? undefined : find} />
            </code>
            <Changed edits={edits} />
            <Outcome message={message} />
          </>
        )}
      </button>
      {isOpen && <StepBody message={message} find={find} session={session} {...rest} />}
    </div>
  )
}

function Changed({ edits }: { edits: MessageEdit[] }) {
  const paths = new Set(edits.map(({ path }) => path))
  if (!edits[0]) return null
  return (
    <>
      <Icon name="pen" label="Changed" />
      <span class="changed">{paths.size > 1 ? plural(paths.size, 'file') : baseName(edits[0].path)}</span>
      <Counts {...totalCounts(edits)} />
    </>
  )
}

function Outcome({ message: { result, exitCode } }: { message: Message }) {
  if (!result) return null
  return (
    <small class={`outcome tone-${RESULT_TONES[result]}`}>{exitCode ? `${result}, exit ${exitCode}` : result}</small>
  )
}
