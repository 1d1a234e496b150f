// What one session did, as `perch review` tells it.
import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { OpenSession } from '../../../model/session.ts'
import { plural } from '../../../model/text.ts'
import { type Check, COMMIT_NOTES, NOT_KEPT } from '../../../model/work/work.ts'
import { Link } from '../../../ui/page/address.tsx'
import { useClientLabel } from '../../../ui/page/clients.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import { Prose, useProseReady } from '../../../ui/page/prose.tsx'
import { sessionPath, useAnswer } from '../../../ui/page/requests.ts'
import { GoneAdvice, GoneMark, Place, SessionNumber, StateLabel, StateNotes } from '../../../ui/page/session.tsx'
import { Ago, Excerpt } from '../../../ui/page/text.tsx'
import { leadingChecks, type Review } from '../review.ts'
import { Actions } from './actions.tsx'
import { Files } from './files.tsx'

interface Props {
  name: { client: string; id: string }
  /** How it stands now, if it is open. */
  open: OpenSession | undefined
  /** Changes when there may be more to read. */
  version: string
  now: number
  /** Buttons. */
  children: ComponentChildren
}

const LATEST_CHECKS = 6
const LATEST_COMMITS = 8

export function SessionReview({ name, open, version, now, children }: Props) {
  const path = `${sessionPath(name)}/review`
  const { value: review, error } = useAnswer<Review>(path, version)
  const label = useClientLabel()(name.client)
  return (
    <section class="review" aria-label="Review" tabIndex={-1}>
      <header>
        <h1>{review ? (review.title ?? name.id) : (error ?? 'Reading…')}</h1>
        <Link to={{ session: null }} class="quiet" title="Close">
          <Icon name="close" label="Close" />
        </Link>
      </header>
      {review && (
        <>
          <div class="about">
            <SessionNumber number={open?.number} />
            <StateLabel of={open ?? review} />
            <span>
              {label} · <Place of={open ?? review} />
            </span>
            <GoneMark of={review} />
            <Ago at={review.updatedAt} now={now} />
            <Actions name={name} open={open}>
              {children}
            </Actions>
          </div>
          <StateNotes of={review} now={now} />
          <GoneAdvice of={review} />
          <Facts review={review} asks={open?.asks} now={now} />
          <Files review={review} path={path} />
        </>
      )}
    </section>
  )
}

function Facts({ review, asks, now }: { review: Review; asks: string | null | undefined; now: number }) {
  const { asked, promptCount, says, checks, commits, pullRequests, todos, isPartial } = review
  return (
    <dl>
      {asks && (
        <Fact name="It asks">
          <code class="asks tone-waiting">{asks}</code>
        </Fact>
      )}
      {isPartial && (
        <Fact name="Record">
          <p class="remark">Its {NOT_KEPT}</p>
        </Fact>
      )}
      <Fact name="Asked">
        {asked.map((text, index) => (
          <Folded key={text}>
            {index > 0 && <small>The last of {plural(promptCount, 'prompt')}</small>}
            <p>{text}</p>
          </Folded>
        ))}
        {asked.length === 0 && <p class="remark">Nothing yet</p>}
      </Fact>
      {says && (
        <Fact name="It says">
          <Folded>
            <Prose text={says} />
          </Folded>
        </Fact>
      )}
      <Fact name="Checks">
        <Latest count={LATEST_CHECKS} items={checks} isKept={({ passed }) => passed === false}>
          {(check) => (
            <CheckItem
              key={check.name}
              check={check}
              isLatest={leadingChecks(checks, review.concerns).has(check)}
              now={now}
            />
          )}
        </Latest>
        {checks.length === 0 && <p class="remark">No tests, type check, lint or build in its record</p>}
      </Fact>
      {commits.length > 0 && (
        <Fact name="Commits">
          <Latest count={LATEST_COMMITS} items={commits}>
            {({ sha, subject, at, status }) => (
              <li key={`${sha} ${at}`}>
                <code class="remark">{sha?.slice(0, 7) ?? 'no hash'}</code> {subject}{' '}
                {status && <span class="badge tone-waiting">{COMMIT_NOTES[status]}</span>}
              </li>
            )}
          </Latest>
        </Fact>
      )}
      {pullRequests.length > 0 && (
        <Fact name="Pull requests">
          {pullRequests.toReversed().map(({ number, url }) => (
            <p key={url}>
              #{number}{' '}
              <a href={/^https?:\/\//.test(url) ? url : undefined} target="_blank" rel="noreferrer">
                {url}
              </a>
            </p>
          ))}
        </Fact>
      )}
      {todos.length > 0 && (
        <Fact name="Open todos">
          {todos.map(({ content, status }) => (
            <p key={content} class="row">
              <Icon name={status === 'in_progress' ? 'active' : 'pending'} label={status.replace('_', ' ')} />
              {content}
            </p>
          ))}
        </Fact>
      )}
    </dl>
  )
}

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  )
}

/** Only the latest of its kind starts with its output on show: an earlier failure is often dealt with. */
function CheckItem({ check, isLatest, now }: { check: Check; isLatest: boolean; now: number }) {
  const { command, name, passed, at, editedSince, output } = check
  const [icon, word] =
    passed === null
      ? (['unknown', 'unknown'] as const)
      : passed
        ? (['done', 'passed'] as const)
        : (['failed', 'failed'] as const)
  return (
    <li class="check">
      <p>
        <b
          class={`row tone-${icon}`}
          title={passed === null ? 'Neither its exit status nor its output tells' : undefined}
        >
          <Icon name={icon} />
          {word}
        </b>
        <code title={command}>{name}</code>
        {editedSince && <span class="badge tone-waiting">edited since</span>}
        <Ago at={at} now={now} />
      </p>
      {output && isLatest && <Excerpt>{output}</Excerpt>}
      {output && !isLatest && (
        <details>
          <summary class="quiet">Its output</summary>
          <Excerpt>{output}</Excerpt>
        </details>
      )}
    </li>
  )
}

interface LatestProps<Item> {
  items: Item[]
  count: number
  isKept?(item: Item): boolean
  children(item: Item): ComponentChildren
}

/** The last `count` of a list, latest first, and the earlier ones on request. */
function Latest<Item>({ items, count, isKept, children }: LatestProps<Item>) {
  const [isWhole, setWhole] = useState(false)
  const shown = items.filter((item, index) => isWhole || index >= items.length - count || isKept?.(item))
  return (
    <>
      {shown.length > 0 && <ul>{shown.toReversed().map(children)}</ul>}
      {(isWhole || shown.length < items.length) && (
        <button type="button" class="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show ${items.length - shown.length} earlier`}
        </button>
      )}
    </>
  )
}

/** The first lines of a long text, and the rest on request. */
function Folded({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null)
  const [isOpen, setOpen] = useState(false)
  const [isLong, setLong] = useState(false)
  // Measured again once the Markdown in it is drawn.
  useProseReady()
  useLayoutEffect(() => {
    if (box.current && !isOpen) setLong(box.current.scrollHeight > box.current.clientHeight + 1)
  })
  return (
    <div>
      <div ref={box} class={isOpen ? 'words' : 'words folded'}>
        {children}
      </div>
      {isLong && (
        <button type="button" class="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  )
}
