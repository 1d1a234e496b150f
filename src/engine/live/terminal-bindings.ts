// Each poll records which terminal shows each session, and whether that terminal outlived it. `restore` reads this.

import type { Presence } from '../../clients/client.ts'
import type { OpenSession } from '../../model/session.ts'
import { stateWord } from '../../model/state-words.ts'
import { dataFolder } from '../../system/environment.ts'
import type { Machine } from '../../system/machine.ts'
import { firstOnTerminal, isOutOfSight, isSameProcess } from '../../system/processes/find.ts'
import type { Perch } from '../perch.ts'
import type { TerminalBinding } from '../store/terminal-bindings.ts'
import { GOING_DOWN_MS, type StoredBinding, saveBinding, terminalBindings } from '../store/terminal-bindings.ts'

const SAVE_EVERY_MS = 60_000
/** A process's start time is known to about this much. */
const START_SLACK_MS = 1000
/** A client that was started in another tab is not missing until it has had this long to come up. */
const STARTING_MS = 30_000

export function updateBindings(
  perch: Perch,
  machine: Machine,
  open: { key: number | undefined; session: OpenSession; candidate: { presence: Presence } }[],
): void {
  const { store } = perch
  const now = perch.now()
  const known = new Map(terminalBindings(store, now - GOING_DOWN_MS).map((each) => [each.session, each]))
  const [changed, inNewState]: [StoredBinding[], StoredBinding[]] = [[], []]
  for (const { key, session, candidate } of open) {
    const process = session.pid === null ? undefined : machine.process(session.pid)
    if (key === undefined || !process?.tty || candidate.presence.embedded) continue
    const before = known.get(key)
    known.delete(key)
    const state = stateWord(session)
    if (before?.pid === process.pid && before.goneAt === null && now - before.seenAt < SAVE_EVERY_MS) {
      if (before.state !== state) inNewState.push({ ...before, seenAt: now, state })
      continue
    }
    const { pid: shell, parent: host } = firstOnTerminal(machine, process)
    const openedAt = (process.startedAt ?? now) - START_SLACK_MS
    changed.push({ session: key, pid: process.pid, shell, host, openedAt, state, ...seenNow(machine, now) })
  }
  for (const missing of known.values()) {
    if (isBoundElsewhere(perch, machine, missing)) continue
    const wentDown = Number(!isHostAlive(machine, missing, perch.env.platform))
    if (!wentDown && missing.pid === 0 && now - missing.openedAt < STARTING_MS) continue
    // If its shell lives on, the user quit the client. If not, the terminal may be about to close too.
    const shell = !wentDown && machine.process(missing.shell)?.parent === missing.host ? missing.shell : 0
    if (missing.goneAt === null) changed.push({ ...missing, goneAt: now, wentDown, shell })
    else if (wentDown && !missing.wentDown && !missing.shell && missing.host) changed.push({ ...missing, wentDown })
  }
  if (changed.length > 0) store.write(() => changed.map((binding) => saveBinding(store, binding)))
  // Not worth a wait for the store: the next poll tries again.
  if (inNewState.length > 0) store.writeIfFree(() => inNewState.map((binding) => saveBinding(store, binding)))
}

/** A new run begins in the terminal that perch runs in. Whatever earlier runs left behind no longer counts. */
export async function bindLaunch(perch: Perch, session: number, isHere: boolean): Promise<void> {
  const machine = await perch.machine()
  const own = machine.process(process.pid)
  if (!own?.tty) return clearBinding(perch, session)
  const { pid: shell, parent: host } = firstOnTerminal(machine, own)
  const [now, pid] = [perch.now(), isHere ? own.pid : 0]
  saveBinding(perch.store, { session, pid, shell, host, openedAt: now, ...seenNow(machine, now) })
}

function seenNow(machine: Machine, now: number): Pick<TerminalBinding, 'seenAt' | 'goneAt' | 'wentDown' | 'pidSpace'> {
  const { machine: id, namespace } = machine.view?.().space ?? {}
  return { seenAt: now, goneAt: null, wentDown: 0, pidSpace: JSON.stringify({ machine: id, namespace }) }
}

/** Another perch recorded it, whose processes this one cannot see. Only that one can tell when it goes. */
export function isBoundElsewhere({ env }: Perch, machine: Machine, { pidSpace, seenAt }: TerminalBinding): boolean {
  return !!pidSpace && isOutOfSight(machine, { aliveAt: seenAt, space: JSON.parse(pidSpace) }, dataFolder(env))
}

export function clearBinding({ store, now: clock }: Perch, session: number): void {
  const now = clock()
  saveBinding(store, { session, pid: 0, shell: 0, host: 0, openedAt: now, seenAt: now, goneAt: now, wentDown: 0 })
}

/** After a restart another process may have its pid. */
function isHostAlive(machine: Machine, { host, seenAt }: StoredBinding, platform: NodeJS.Platform): boolean {
  // There, what started a shell may have ended at once. Only a restart then tells that the terminal went down.
  if (platform === 'win32' && host === 0) return (machine.view?.().bootedAt ?? 0) < seenAt
  const living = machine.process(host)
  return living !== undefined && isSameProcess(living, { aliveAt: seenAt }, START_SLACK_MS)
}
