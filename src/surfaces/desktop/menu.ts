// The tray's menu. It holds no clock: a menu that changes while it is open jumps under the pointer.

import { labelOf } from '../../clients/index.ts'
import { LIMITS } from '../../model/limits.ts'
import { countByGroup, type OpenSession } from '../../model/session.ts'
import { MARKS, stateWord } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import type { MenuItem } from './protocol.ts'
import { countsInWords } from './tray.ts'

const LABEL_CHARS = 72

export interface Switches {
  cat: boolean
  mute: boolean
  hooks: boolean
  autostart: boolean
}

export function jumpId({ client, id }: OpenSession): string {
  return `jump:${client}:${encodeURIComponent(id.toWellFormed())}`
}

function sessionItem(session: OpenSession): MenuItem {
  const { client, project, asks, title } = session
  const about = asks ?? title
  const state = stateWord(session)
  const label = `${MARKS[state]} ${clip(project ?? 'no project', 28)} (${[labelOf(client), session.label ?? []].flat().join(', ')}), ${state}`
  return { id: jumpId(session), label: clip(inertLine(about ? `${label}: ${about}` : label), LABEL_CHARS) }
}

/** `sessions` come most urgent first. */
export function menuOf(sessions: OpenSession[], level: number, on: Switches): MenuItem[] {
  const clients = [...new Set(sessions.map(({ client }) => client))].sort().map((name) => {
    const counts = countByGroup(sessions.filter(({ client }) => client === name))
    return { label: `${labelOf(name)}: ${countsInWords(counts)}` }
  })
  const listed = sessions.slice(0, LIMITS.menuSessions).map(sessionItem)
  if (sessions.length > listed.length)
    listed.push({ id: 'board', label: `and ${sessions.length - listed.length} more` })
  return [
    ...(sessions.length > 0 ? [...clients, {}, ...listed] : [{ label: 'No open sessions' }]),
    {},
    { label: `Cat: level ${level}` },
    { id: 'cat', label: 'Show the cat', checked: on.cat },
    { id: 'mute', label: 'Mute notifications', checked: on.mute },
    {},
    { id: 'board', label: 'Open the board' },
    { id: 'hooks', label: 'Use hooks', checked: on.hooks },
    { id: 'autostart', label: 'Start at login', checked: on.autostart },
    {},
    { id: 'quit', label: 'Quit perch' },
  ]
}
