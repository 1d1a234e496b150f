// Search: the filters and the results, beside the chosen conversation.

import { useEffect, useRef, useState } from 'preact/hooks'
import { parsePeriod } from '../../../../model/period.ts'
import { guessNotice } from '../../../../model/search/notice.ts'
import { isSameSession } from '../../../../model/session.ts'
import { chosenIn, go, keyOf, type Params, useParams } from '../../../../ui/page/address.tsx'
import { useHeldOrder } from '../../../../ui/page/held-order.tsx'
import { useAnswer } from '../../../../ui/page/requests.ts'
import type { View, ViewProps } from '../../../../ui/page/view.ts'
import { Conversation } from './conversation.tsx'
import { Filters, isTypingTime, MinusHint } from './filters.tsx'
import { useLanding } from './landing.ts'
import { useListPlace } from './list-place.ts'
import { READER_KEYS } from './reader/reader.tsx'
import { Result } from './result.tsx'
import { inPageTerms, PAGE, type Results, rowsIn, searchIn } from './search.ts'

const TYPING_MS = 100
/** "yes" is on its way to "yesterday", and no mistake yet. */
const HALF_TYPED_MS = 900
/** How often the search is made again for sessions that only go on working. */
const ACTIVITY_MS = 2000

export const sessionsView: View = {
  name: 'sessions',
  label: 'Sessions',
  Page: SessionsView,
  focus: ['section.conversation', '.result.is-top', '.result'],
  opens: 'session',
  keys: READER_KEYS,
}

function SessionsView({ now, version, activity, versionOf, sessions }: ViewProps) {
  const params = useParams()
  const rows = rowsIn(params)
  const path = `/search?limit=${rows}&${searchIn(params)}`
  const delayMs = isTypingTime() && !isPeriod(params, now) ? HALF_TYPED_MS : TYPING_MS
  const answer = useAnswer<Results>(path, `${version} ${useSlowed(activity, ACTIVITY_MS)}`, { delayMs })
  const { value: results, error } = answer
  /** The search whose results are on show, which lags behind the one that is being typed. */
  const shown = answer.path?.replace(/^.*?&/, '')

  const list = useRef<HTMLDivElement>(null)
  const { draw, isHeld } = useHeldOrder(list, results?.found ?? [], shown)
  useListPlace(list, params, results && answer.path === path ? path : undefined)
  const landing = useLanding(params.session, shown, results)
  const chosen = chosenIn(params)
  const openOne = (name: typeof chosen) => sessions.find((open) => isSameSession(open, name))
  const guess = results && guessNotice(results)
  const left = results ? results.totals.sessions - results.found.length : 0
  // The arrows move in the list, so Tab stops at one row only.
  const [focused, setFocused] = useState<string | undefined>(undefined)
  const keys = results?.found.map(keyOf) ?? []
  const tabStop = [focused, params.session, params.top].find((key) => key && keys.includes(key)) ?? keys[0]
  return (
    <div class={chosen ? 'sessions has-chosen' : 'sessions'}>
      <section class="finder" aria-label="Search">
        <Filters params={params} version={version}>
          {results && countText(results.totals.sessions, shown)}
        </Filters>
        {guess && <p class="guess">{guess}</p>}
        <MinusHint params={params} />
        <div
          class="results"
          ref={list}
          data-arrows
          onFocusIn={({ target }) => setFocused((target as HTMLElement).dataset.key)}
        >
          {error && !results && (
            <p class="empty" role="alert">
              {inPageTerms(error)}
            </p>
          )}
          {draw((session) => (
            <Result
              key={keyOf(session)}
              found={session}
              open={openOne(session)}
              isCurrent={isSameSession(session, chosen)}
              isTop={keyOf(session) === params.top}
              isTabStop={keyOf(session) === tabStop}
              now={now}
            />
          ))}
          {results?.found.length === 0 && (
            <p class="empty">{results.whyNone ?? (isNarrowed(shown) ? 'No session matches.' : 'No sessions yet.')}</p>
          )}
          {left > 0 && (
            <button type="button" class="quiet" onClick={() => go({ rows: String(rows + PAGE) }, 'replaceState')}>
              Show more ({left.toLocaleString('en')} left)
            </button>
          )}
        </div>
        {isHeld && <small class="held">The list has changed. It is put in order when the pointer leaves it.</small>}
      </section>
      {chosen ? (
        <Conversation
          key={params.session}
          {...chosen}
          landing={landing}
          open={openOne(chosen)}
          version={versionOf(chosen)}
          now={now}
        />
      ) : (
        <p class="conversation unchosen">Choose a session to read it.</p>
      )}
    </div>
  )
}

function isNarrowed(search: string | undefined): boolean {
  return [...new URLSearchParams(search).keys()].some((name) => name !== 'sort')
}

function countText(count: number, search: string | undefined): string {
  const [noun, verb] = count === 1 ? ['session', 'matches'] : ['sessions', 'match']
  return `${count.toLocaleString('en')} ${noun}${isNarrowed(search) ? ` ${verb}` : ''}`
}

function isPeriod({ since, until }: Params, now: number): boolean {
  try {
    parsePeriod({ since: since || undefined, until: until || undefined }, now)
    return true
  } catch {
    return false
  }
}

/** Follows `value`, and changes at most once in `ms`. */
function useSlowed(value: number, ms: number): number {
  const [slowed, setSlowed] = useState(value)
  const latest = useRef(value)
  latest.current = value
  const isBehind = slowed !== value
  useEffect(() => {
    if (!isBehind) return
    const timer = setTimeout(() => setSlowed(latest.current), ms)
    return () => clearTimeout(timer)
  }, [isBehind, slowed])
  return slowed
}
