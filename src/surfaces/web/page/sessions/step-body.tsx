// An unfolded step. Its lines and its output are asked for only now, since they can be megabytes.
import type { ComponentChildren } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import type { Message, MessageEdit, Session, Step } from '../../../../model/session.ts'
import { plural } from '../../../../model/text.ts'
import type { Find } from '../../../../ui/markdown/blocks.ts'
import { Diff } from '../../../../ui/page/diff.tsx'
import { rowsOf, textsOfDiff } from '../../../../ui/page/diff-rows.ts'
import { WithMatches } from '../../../../ui/page/prose.tsx'
import { CopyButton } from '../../../../ui/page/text.tsx'
import { baseName, EditLine } from './step-edit.tsx'
import { type StepReads, useStep } from './step-reads.ts'

interface Props {
  message: Message
  find: Find | undefined
  findsAll: boolean
  session: Pick<Session, 'cwd'>
  reads: StepReads
}

const WHY_NO_OUTPUT: Record<NonNullable<Step['whyNoOutput']>, string> = {
  unrecorded: 'No output was recorded.',
  withheld: 'Its output is withheld, since it may have printed secrets.',
  gone: 'Its output went with the transcript, which is gone.',
  unreadable: 'Its output is in the transcript, which cannot be read.',
}

/** In the order drawn. `step` is undefined until it has been read. */
export function allTextsOfBody({ kind, text, output, edits = [] }: Message, step: Step | undefined): string[] {
  const ofEdits = edits.flatMap(({ path, diff }) => [
    ...(kind === 'command' ? [baseName(path)] : []),
    ...textsOfDiff(diff),
  ])
  if (kind !== 'command') return ofEdits
  return [step?.command ?? text, (needsExcerpt(step) && output) || '', step?.output ?? '', ...ofEdits]
}

/** The output is missing, or lacks a part in which the excerpt may be. */
const needsExcerpt = (step: Step | undefined): boolean => !step?.output || step.omitted > 0

export function StepBody({ message, find, findsAll, session, reads }: Props) {
  const { value: step, error } = useStep(message, reads)
  const findInAll = findsAll ? find : undefined
  const { kind, edits = [] } = message
  const isReading = !!message.step && !step && !error
  const unkept = kind === 'file' ? 'Its lines are not in the record.' : 'Its result and output are not in the record.'
  return (
    <div class="step-body" aria-busy={isReading}>
      {kind === 'command' && (
        <WholeCommand start={message.text} whole={step?.command} find={find} findsAll={findsAll} />
      )}
      {kind === 'command' && <Output message={message} step={step} find={find} findsAll={findsAll} />}
      {!step && (kind === 'command' || edits[0]?.diff === undefined) && (
        <p class="remark" role="status">
          {message.step ? (error ?? 'Reading…') : unkept}
        </p>
      )}
      {edits.map((edit, index) => (
        <div key={index} class="step-edit">
          {kind === 'command' && (
            <p class="row">
              <EditLine path={edit.path} edit={edit} cwd={session.cwd} sought={baseName(edit.path)} find={find} />
            </p>
          )}
          {edit.diff !== undefined ? (
            <Lines edit={edit} cwd={session.cwd} find={findInAll} />
          ) : (
            step?.edits[index] && <Lines edit={step.edits[index]} cwd={session.cwd} find={undefined} />
          )}
        </div>
      ))}
    </div>
  )
}

type Marking = Pick<Props, 'find' | 'findsAll'>

/** The record has only the `start` of a long one, which is all that a search looks through. */
function WholeCommand({
  start,
  whole,
  find,
  findsAll,
}: Marking & { start: string; whole: Step['command'] | undefined }) {
  const code = useRef<HTMLElement>(null)
  const text = whole ?? start
  return (
    <div class="command">
      <Scrolling label="Command">
        <code ref={code}>
          <WithMatches text={text} find={find && !findsAll ? (all) => find(all).slice(0, find(start).length) : find} />
        </code>
      </Scrolling>
      <CopyButton text={text} code={code} />
    </div>
  )
}

function Output({ message, step, find, findsAll }: Marking & { message: Message; step: Step | undefined }) {
  const { output: excerpt, result } = message
  const whole = step?.output
  // The excerpt is what was searched, so it stays on show for its matches.
  const showsExcerpt = excerpt && (needsExcerpt(step) || (!findsAll && (find?.(excerpt).length ?? 0) > 0))
  const why = step?.whyNoOutput
  return (
    <>
      {showsExcerpt && (
        <Scrolling label="Excerpt of the output">
          <pre class="excerpt">
            <WithMatches text={excerpt} find={find} />
          </pre>
        </Scrolling>
      )}
      {whole && !(showsExcerpt && whole.trim() === excerpt) && (
        <>
          {showsExcerpt && <p class="remark">Above is the excerpt that perch kept. All that it printed:</p>}
          <Scrolling label="Output">
            <pre class="excerpt">
              <WithMatches text={whole} find={findsAll ? find : undefined} />
            </pre>
          </Scrolling>
        </>
      )}
      {!!step?.omitted && <p class="remark">{plural(step.omitted, 'character')} in the middle left out.</p>}
      {why && (
        <p class="remark">
          {excerpt && 'This is the excerpt that perch kept. '}
          {result === 'refused' ? 'It never ran.' : excerpt && why === 'unrecorded' ? '' : WHY_NO_OUTPUT[why]}
        </p>
      )}
    </>
  )
}

function Lines({ edit, cwd, find }: { edit: MessageEdit; cwd: string | null; find: Find | undefined }) {
  const rows = useMemo(() => rowsOf({ ...edit, diff: edit.diff ?? null }, cwd), [edit, cwd])
  if (rows.length === 0) return <p class="remark">No line changed.</p>
  return (
    <Scrolling label={`Changes to ${baseName(edit.path)}`}>
      <Diff rows={rows} find={find} />
    </Scrolling>
  )
}

function Scrolling({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what has the focus
    <figure class="scrolling" aria-label={label} tabIndex={0}>
      {children}
    </figure>
  )
}
