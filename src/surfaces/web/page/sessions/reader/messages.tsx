// The conversation itself, in the element that scrolls.
import type { ComponentChildren } from 'preact'
import { useMemo, useRef } from 'preact/hooks'
import type { Message, Session } from '../../../../../model/session.ts'
import { LongList } from './long-list.tsx'
import { MessageBody, RunOfSteps } from './message-row.tsx'
import type { Row } from './rows.ts'
import type { Reading } from './use-reading.ts'

interface Props {
  session: Session
  messages: Message[]
  reading: Reading
}

export function Messages({ children, ...props }: Props & { children: ComponentChildren }) {
  const { folds, jump, onMove } = props.reading
  return (
    <LongList
      rows={folds.rows}
      draw={(row, index) => <RowItem key={row.key} row={row} position={index + 1} {...props} />}
      jump={jump}
      onMove={onMove}
      frame={{ role: 'region', 'aria-label': 'Messages' }}
    >
      {children}
    </LongList>
  )
}

function RowItem({ row, position, session, messages, reading }: Props & { row: Row; position: number }) {
  const { key, index, run } = row
  const { folds, finding, marked, reads } = reading
  const { finder, current } = finding
  const message = messages[index] as Message
  const isOpen = folds.isOpen(row)
  const nth = current?.index === index ? current.nth : undefined
  const latest = useRef({ row, reading })
  latest.current = { row, reading }
  // Scrolling and each tick of the page draw the list again, and must not draw what is in its rows.
  const body = useMemo(() => {
    const folding = { finder, isOpen, onToggle: () => latest.current.reading.folds.toggle(latest.current.row) }
    if (run) return <RunOfSteps steps={messages.slice(index, run.end)} {...folding} />
    const onLink = (): void => latest.current.reading.mark(key)
    return (
      <MessageBody
        message={message}
        name={key}
        session={session}
        reads={reads}
        nth={nth}
        onLink={onLink}
        {...folding}
      />
    )
  }, [
    run ? messages : message,
    run ? reads.version : reads.of(message),
    finder,
    isOpen,
    nth,
    session.cwd,
    session.startedAt,
  ])
  const isMarked = !run && marked?.index === index && !marked.isMissing
  const classes = ['message', message.subagent && 'subagent', row.inRun && 'in-run']
  return (
    <li
      class={classes.filter(Boolean).join(' ')}
      data-key={key}
      tabIndex={-1}
      aria-current={isMarked ? 'location' : undefined}
      aria-posinset={position}
      aria-setsize={folds.rows.length}
    >
      {body}
    </li>
  )
}
