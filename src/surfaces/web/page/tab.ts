// The browser's tab: its title and icon count the sessions that need the user.

import { useLayoutEffect } from 'preact/hooks'
import { countByGroup, needsUser, type OpenSession } from '../../../model/session.ts'
import type { Connection } from '../../../ui/page/view.ts'

const PLAIN_ICON = '/assets/icon.svg'

/** The most urgent first. Each has a shape too, for those who cannot tell the colours apart. */
const BADGES = [
  { group: 'waiting', fill: '#f5a81c', ink: '#1e2227', shape: 'M16 0a16 16 0 1 0 .01 0z' },
  { group: 'failed', fill: '#d6244a', ink: '#fff', shape: 'M16-3 35 16 16 35-3 16z' },
  { group: 'done', fill: '#1f8f5f', ink: '#fff', shape: 'M1 1h30v30H1z' },
] as const

export function useTab(connection: Connection, sessions: OpenSession[], project: string | undefined): void {
  const isBroken = connection !== 'live' && connection !== 'connecting'
  const { length } = sessions.filter(needsUser)
  const mark = connection === 'needsToken' ? '(locked) ' : isBroken ? '(offline) ' : length ? `(${length}) ` : ''
  const title = `${mark}${project ? `${project} · ` : ''}perch`
  const icon = isBroken
    ? iconOf(`<circle cx="16" cy="16" r="16" fill="#868c96"/>${text('?', '#fff')}`)
    : badge(sessions)
  // Not `useEffect`, which waits for a frame to be painted, and a tab in the background paints none.
  useLayoutEffect(() => {
    document.title = title
    document.querySelector('link[rel=icon]')?.setAttribute('href', icon)
  }, [title, icon])
}

/** The count on the most urgent group's shape, with a dot in a corner for each other group. */
function badge(sessions: OpenSession[]): string {
  const counts = countByGroup(sessions)
  const [first, ...others] = BADGES.filter(({ group }) => counts[group] > 0)
  if (!first) return PLAIN_ICON
  const { length } = sessions.filter(needsUser)
  const dots = others.map(
    ({ group, fill }) => `<circle cx="27" cy="${group === 'failed' ? 5 : 27}" r="5" fill="${fill}" stroke="#fff"/>`,
  )
  const count = text(`${Math.min(length, 99)}`, first.ink)
  return iconOf(`<path d="${first.shape}" fill="${first.fill}"/>${dots.join('')}${count}`)
}

function text(words: string, ink: string): string {
  const font = `font-family="Arial,sans-serif" font-weight="700" font-size="${words.length > 1 ? 19 : 24}"`
  return `<text x="16" y="16" dy=".36em" text-anchor="middle" ${font} fill="${ink}">${words}</text>`
}

function iconOf(shapes: string): string {
  return `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${shapes}</svg>`)}`
}
