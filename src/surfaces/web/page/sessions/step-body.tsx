// An unfolded step. Its lines and its output are asked for only now, since they can be megabytes.
import type { ComponentChildren } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import { messageOf } from '../../../../model/errors.ts'
import type { Message, MessageEdit, Session, Step } from '../../../../model/session.ts'
import { plural } from '../../../../model/text.ts'
import type { Find } from '../../../../ui/markdown/blocks.ts'
import { Diff } from '../../../../ui/page/diff.tsx'
import { rowsOf } from '../../../../ui/page/diff-rows.ts'
import { WithMatches } from '../../../../ui/page/prose.tsx'
import { type Answer, request, sessionPath } from '../../../../ui/page/requests.ts'
import { CopyButton } from '../../../../ui/page/text.tsx'
import { baseName, EditLine } from './step-edit.tsx'

interface Props {
  message: Message
  find: Find | undefined
  session: Pick<Session, 'client' | 'id' | 'cwd'>
}

const WHY_NO_OUTPUT: Record<NonNullable<Step['whyNoOutput']>, string> = {
  unrecorded: 'No output was recorded.',
  withheld: 'Its output is withheld, since it may have printed secrets.',
  gone: 'Its output went with the transcript, which is gone.',
  unreadable: 'Its output is in the transcript, which cannot be read.',
}

/** A row that scrolls back into view has its height at once, and the transcript is not read again. */
const answers = new WeakMap<Message, Step>()

function useStep(message: Message, session: Props['session']): Answer<Step> {
  const [answer, setAnswer] = useState<Answer<Step>>({ value: answers.get(message) })
  useEffect(() => {
    // One that still runs may have printed more.
    if (!message.step || (answers.has(message) && message.result !== 'unfinished')) return undefined
    const outdated = new AbortController()
    const { signal } = outdated
    request<Step>(`${sessionPath(session)}/steps/${message.step}`, { signal }).then(
      (value) => {
        answers.set(message, value)
        setAnswer({ value })
      },
      (error) => signal.aborted || setAnswer({ error: messageOf(error) }),
    )
    return () => outdated.abort()
  }, [message])
  return { ...answer, value: answers.get(message) ?? answer.value }
}

export function StepBody({ message, find, session }: Props) {
  const { value: step, error } = useStep(message, session)
  const { kind, edits = [] } = message
  const isReading = !!message.step && !step && !error
  const unkept = kind === 'file' ? 'Its lines are not in the record.' : 'Its result and output are not in the record.'
  return (
    <div class="step-body" aria-busy={isReading}>
      {kind === 'command' && <WholeCommand start={message.text} whole={step?.command} find={find} />}
      {kind === 'command' && <Output message={message} step={step} find={find} />}
      {!step && (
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
          {step?.edits[index] && <Lines edit={step.edits[index]} cwd={session.cwd} />}
        </div>
      ))}
    </div>
  )
}

/** The record has only the `start` of a long one, and only matches in that are counted. */
function WholeCommand({
  start,
  whole,
  find,
}: {
  start: string
  whole: Step['command'] | undefined
  find?: Find | undefined
}) {
  const code = useRef<HTMLElement>(null)
  const text = whole ?? start
  return (
    <div class="command">
      <Scrolling label="Command">
        <code ref={code}>
          <WithMatches text={text} find={find && ((all) => find(all).slice(0, find(start).length))} />
        </code>
      </Scrolling>
      <CopyButton text={text} code={code} />
    </div>
  )
}

function Output({ message, step, find }: { message: Message; step: Step | undefined; find: Find | undefined }) {
  const { output: excerpt, result } = message
  const whole = step?.output
  // The excerpt is what was searched, so it stays on show for its matches.
  const showsExcerpt = excerpt && (!whole || (find?.(excerpt).length ?? 0) > 0)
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
          {showsExcerpt && <p class="remark">Above is the excerpt that was searched. All that it printed:</p>}
          <Scrolling label="Output">
            <pre class="excerpt">{whole}</pre>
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

function Lines({ edit, cwd }: { edit: MessageEdit; cwd: string | null }) {
  const rows = useMemo(() => rowsOf({ ...edit, diff: edit.diff ?? null }, cwd), [edit, cwd])
  if (rows.length === 0) return <p class="remark">No line changed.</p>
  return (
    <Scrolling label={`Changes to ${baseName(edit.path)}`}>
      <Diff rows={rows} />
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
