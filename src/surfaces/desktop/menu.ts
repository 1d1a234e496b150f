// The tray's menu, and what a click on each item does. It shows no ages: a menu that changes while it is open jumps
// under the pointer.

import { basename, sep } from 'node:path'
import { labelOf } from '../../clients/index.ts'
import { autostartOf, setAutostart } from '../../daemon/autostart.ts'
import type { DesktopContext } from '../../daemon/daemon.ts'
import { openBoard } from '../../daemon/login-code.ts'
import type { ActionResult, SessionName, Update } from '../../engine/api.ts'
import { hooksInstalled, installHooks, uninstallHooks } from '../../engine/hooks/install.ts'
import { isMuted, setMuted } from '../../features/notify/public.ts'
import { noneOpen, type Warning, warningLines } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { countByGroup, needsUser, type OpenSession, SNOOZE_MINUTES } from '../../model/session.ts'
import { clip, inertLine } from '../../model/text.ts'
import { dataFolder, type Environment } from '../../system/environment.ts'
import type { MenuItem } from '../../ui/desktop.ts'
import { sessionLabel, shortLabel } from './session-labels.ts'
import { countsInWords } from './tray.ts'

const WARNING_CHARS = 100
const SEPARATOR: MenuItem = {}

/** `added` are the features' items. What a click has to tell the user goes to `tell`. */
export async function menuOf(
  context: DesktopContext,
  { sessions, warnings }: Pick<Update, 'sessions' | 'warnings'>,
  added: MenuItem[],
  tell: (text: string) => void,
): Promise<MenuItem[]> {
  const env = context.env()
  const board = { id: 'board', onClick: () => openBoard(context.boardUrl, env, tell) }
  const itemsOf = (
    some: OpenSession[],
    name: string,
    act: (session: SessionName) => Promise<ActionResult>,
  ): MenuItem[] =>
    some.slice(0, LIMITS.menuSessions).map((session) => ({
      id: `${name}:${session.client}:${encodeURIComponent(session.id.toWellFormed())}`,
      label: name === 'jump' ? sessionLabel(session, sessions, context.now()) : shortLabel(session, sessions),
      async onClick() {
        const { ok, message } = await act({ client: session.client, id: session.id })
        if (!ok) tell(message)
      },
    }))
  const snoozeMenu = (label: string, some: OpenSession[], minutes: number): MenuItem[] => {
    const items = itemsOf(some, `snooze-${minutes}`, (session) => context.sessions.act('snooze', { session, minutes }))
    return items.length > 0 ? [{ label, items }] : []
  }
  async function setHooks(on: boolean): Promise<void> {
    for (const { label, error, advice } of await (on ? installHooks : uninstallHooks)(env)) {
      if (error ?? advice) tell(`${label}: ${error ?? advice}`)
    }
  }

  const listed = itemsOf(sessions, 'jump', (session) => context.sessions.act('jump', { session }))
  const more = sessions.length - listed.length
  if (more > 0) listed.push({ ...board, label: `and ${more} more` })
  const groups: MenuItem[][] = [
    warningItems(warnings, env),
    countItems(sessions, warnings),
    listed,
    [
      ...snoozeMenu(`Snooze for ${SNOOZE_MINUTES} minutes`, sessions.filter(needsUser), SNOOZE_MINUTES),
      ...snoozeMenu(
        'Wake',
        sessions.filter(({ snoozedUntil }) => snoozedUntil),
        0,
      ),
    ],
    [...added, switchItem('mute', 'Mute notifications', isMuted(env), (on) => setMuted(env, on))],
    [
      { ...board, label: 'Open the board' },
      switchItem('hooks', 'Use hooks', await hooksInstalled(env, env.home), setHooks),
      switchItem('autostart', 'Start at login', autostartOf(env).enabled, (on) => setAutostart(env, on)),
    ],
    [{ id: 'quit', label: 'Quit perch', onClick: context.quit }],
  ]
  return groups.flatMap((items) => (items.length > 0 ? [SEPARATOR, ...items] : [])).slice(1)
}

/** A click sets the opposite of what the menu showed, even if a command has changed it since. */
function switchItem(id: string, label: string, checked: boolean, set: (on: boolean) => unknown): MenuItem {
  return { id, label, checked, onClick: () => set(!checked) }
}

/** Files are named without their folders, which would leave no room for the cause. */
function warningItems(warnings: Warning[], env: Environment): MenuItem[] {
  const shortened = warnings.map(({ path, message }) => ({
    path,
    message: (path ? message.split(path).join(basename(path)) : message).replaceAll(dataFolder(env) + sep, ''),
  }))
  return warningLines(shortened).map((line) => ({ label: clip(`⚠ ${inertLine(line)}`, WARNING_CHARS) }))
}

function countItems(sessions: OpenSession[], warnings: Warning[]): MenuItem[] {
  if (sessions.length === 0) return [{ label: noneOpen(warningLines(warnings)) }]
  return [...new Set(sessions.map(({ client }) => client))].sort().map((name) => {
    const counts = countByGroup(sessions.filter(({ client }) => client === name))
    return { label: `${labelOf(name)}: ${countsInWords(counts)}` }
  })
}
