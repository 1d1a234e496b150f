// What `act` does for each action. Each one's code is loaded when it is first used.

import { Failure } from '../../model/errors.ts'
import { isAmong, isSameSession } from '../../model/session.ts'
import type { Actions, SessionName } from '../api.ts'
import type { IndexOptions, Ingested } from '../ingest/ingest.ts'
import type { Live } from '../live/live-session.ts'
import type { Depth, Snapshot } from '../live/poll.ts'
import type { Perch } from '../perch.ts'
import { checkHost } from '../sessions/record.ts'
import { listedClients, sessionCounts, sessionNamed } from '../store/sessions.ts'
import type { postHook } from './hook.ts'

/** What the actions use of the engine, which documents these. */
interface Engine {
  perch: Perch
  snapshot(depth: Depth): Promise<Snapshot>
  index(options?: IndexOptions): Promise<Ingested>
  announceChange(change?: Actions['refresh']['input']): Promise<void>
}

type Handlers = {
  [Name in keyof Actions]: (engine: Engine, input: Actions[Name]['input']) => Promise<Actions[Name]['output']>
}

const NOT_OPEN = { ok: false, message: 'This session is not open.' }

/** One import for all posts, so that a burst keeps its order. */
let hookAction: Promise<typeof postHook> | undefined

export const ACTIONS: Handlers = {
  async jump(engine, { session }) {
    const { jumpTo, jumpToNext } = await import('./jump.ts')
    const lives = session ? await openAmong(engine, [session]) : (await engine.snapshot('open')).open
    const result = await (session ? lives[0] && jumpTo(engine.perch, lives[0]) : jumpToNext(engine.perch, lives))
    if (lives.some((live) => live.session.unseen)) await engine.announceChange({ openOnly: true })
    return result ?? NOT_OPEN
  },

  async dismiss(engine, { sessions }) {
    const result = (await import('./dismiss.ts')).dismiss(engine.perch, await openAmong(engine, sessions))
    await engine.announceChange({ openOnly: true })
    return result
  },

  async snooze(engine, { session, minutes }) {
    const [live] = await openAmong(engine, [session])
    if (!live) return NOT_OPEN
    const result = (await import('./dismiss.ts')).snooze(engine.perch, live, minutes)
    await engine.announceChange({ openOnly: true })
    return result
  },

  async close(engine, { session }) {
    const { all, silent } = await engine.snapshot('open')
    const live = [...all, ...silent].find((each) => isSameSession(each.session, checkHost(session)))
    if (!live) return NOT_OPEN
    const result = (await import('./dismiss.ts')).close(engine.perch, live)
    await engine.announceChange({ openOnly: true })
    return result
  },

  async hook(engine, { payload }) {
    hookAction ??= import('./hook.ts').then((module) => module.postHook)
    return (await hookAction)(engine.perch, payload, () => engine.announceChange({ openOnly: true }))
  },

  refresh: (engine, change) => engine.announceChange(change).then(() => null),

  async index(engine, { rebuild = false }) {
    const { store } = engine.perch
    const { files, bytes, problems } = await engine.index({ whole: true, rebuild })
    const sessions = listedClients(store).reduce((sum, client) => sum + sessionCounts(store, client).sessions, 0)
    return { sessions, files, bytes, problems }
  },

  async forget(engine, { sessions }) {
    const { perch } = engine
    await engine.snapshot('history')
    const rows = sessions.map(checkHost).map(({ client, id }) => {
      const row = sessionNamed(perch.store, client, id)
      if (!row) throw new Failure(`there is no ${client} session "${id}"`)
      return row
    })
    const result = await (await import('./forget.ts')).forget(perch, rows)
    await engine.announceChange()
    return result
  },

  async undoForget(engine, { ids }) {
    const chosen = (await import('./forget.ts')).undoForget(engine.perch, ids)
    await engine.index()
    await engine.announceChange()
    return chosen.map(({ client, id }) => ({
      client,
      id,
      found: sessionNamed(engine.perch.store, client, id)?.listed === 1,
    }))
  },

  async backup(engine, place) {
    await engine.snapshot('history')
    return (await import('./backup.ts')).backUp(engine.perch, place)
  },

  async restoreBackup(engine, { path }) {
    await engine.snapshot('history')
    const result = await (await import('./backup.ts')).restoreBackup(engine.perch, path)
    await engine.announceChange()
    await engine.snapshot('history')
    return result
  },
}

async function openAmong(engine: Engine, names: SessionName[]): Promise<Live[]> {
  names.forEach(checkHost)
  const { all } = await engine.snapshot('open')
  return all.filter(({ session }) => isAmong(names, session))
}
