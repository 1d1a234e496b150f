// What is on show is kept in the address, so that Back, reloading and bookmarks work.

import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { sessionOfKey } from '../../model/session.ts'

export type Params = Record<string, string | null | undefined>

/** Empty values are left out. */
export function withParams(path: string, params: Params): string {
  const query = new URLSearchParams(Object.entries(params).filter((pair): pair is [string, string] => !!pair[1]))
  return query.size > 0 ? `${path}?${query}` : path
}

export function currentParams(): Params {
  return Object.fromEntries(new URLSearchParams(location.search))
}

/** They name a place in the chosen session, and mean nothing in another. */
const WITHIN_SESSION: Params = { message: null, place: null, find: null, unfolded: null }

function addressWith(changes: Params): string {
  const current = currentParams()
  const leavesSession = 'session' in changes && changes.session !== current.session
  return withParams('/', { ...current, ...(leavesSession && WITHIN_SESSION), ...changes })
}

export function go(changes: Params, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', addressWith(changes))
  dispatchEvent(new PopStateEvent('popstate'))
}

export function useParams(): Params {
  const [, setSearch] = useState(location.search)
  useLayoutEffect(() => {
    const update = (): void => setSearch(location.search)
    addEventListener('popstate', update)
    return () => removeEventListener('popstate', update)
  }, [])
  return currentParams()
}

interface Props {
  to: Params
  class?: string
  title?: string
  tabIndex?: number
  'data-key'?: string
  isCurrent?: boolean
  children: ComponentChildren
}

/** A real link, so it opens in a new tab too, which moves within the page on a plain click. */
export function Link({ to, isCurrent, ...rest }: Props) {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    go(to)
  }
  return <a href={addressWith(to)} aria-current={isCurrent || undefined} onClick={onClick} {...rest} />
}

/** A session as the address names it, which also keys its row in a list. */
export function keyOf({ client, id }: { client: string; id: string }): string {
  return `${client}/${id}`
}

export function toReview(session: { client: string; id: string }): Params {
  return { view: 'review', session: keyOf(session) }
}

/** The session that the address names. */
export function chosenIn({ session }: Params): { client: string; id: string } | undefined {
  return sessionOfKey(session ?? '')
}

export function toSession(session: { client: string; id: string }): Params {
  return { view: 'sessions', session: keyOf(session), ...WITHIN_SESSION }
}
