// What commands may ask of the daemon.

import { loadConfig } from '../engine/config.ts'
import type { Monitor } from '../engine/live/monitor.ts'
import { type Status, statusOf } from '../engine/live/poll.ts'
import type { Perch } from '../engine/perch.ts'
import { type Recapped, searchWithRecaps } from '../engine/search/search.ts'
import type { Environment } from '../system/environment.ts'
import { parseSearch, type TypedSearch } from '../ui/search-options.ts'
import type { Program } from './successor.ts'

export interface Running {
  pid: number
  /** With the token. */
  url: string
  port: number
  auth: boolean
  /** What the tray and the cat lack, and what to do about it. */
  advice?: string[]
}

type Nothing = Record<string, never>

/** Undefined declines. */
export interface Questions {
  status(input: { all: boolean }, asker: Environment): Promise<Status | undefined>
  find(input: TypedSearch, asker: Environment): Promise<Recapped[] | undefined>
  /** True once the store has all that is on disk. */
  settle(input: Nothing, asker: Environment): Promise<true | undefined>
  /** The store was changed behind the daemon's back, and may have sources that are to be read again. */
  refresh(input: Nothing): Promise<true>
  /** Adds the repository at `dir`, if one is named, and whatever of the desktop is not up yet. */
  join(input: { dir?: string | undefined; desktop?: boolean }, asker: Environment): Promise<Running>
  stop(input: Nothing): Promise<Running>
  /** True when the daemon is about to start again as the asker's build. */
  handOver(input: Program, asker: Environment): Promise<true | undefined>
}

export function sessionQuestions(perch: Perch, monitor: Monitor): Omit<Questions, 'join' | 'stop' | 'handOver'> {
  /** Another shell may have other overrides or another time zone. */
  function seesTheSame(asker: Environment): boolean {
    const view = (env: Environment, { roots }: Pick<Perch, 'roots'>): string =>
      JSON.stringify([env.variables.TZ, roots.map(({ path }) => path)])
    return view(asker, loadConfig(asker)) === view(perch.env, perch)
  }
  async function settle(asker: Environment): Promise<true | undefined> {
    await monitor.settle()
    return (monitor.isIndexed && seesTheSame(asker)) || undefined
  }
  return {
    settle: (_, asker) => settle(asker),
    refresh: () => monitor.sweep().then(() => true),
    async status({ all }, asker) {
      await monitor.refresh()
      return monitor.isObserving && seesTheSame(asker) ? statusOf(perch, all ? monitor.all : monitor.open) : undefined
    },
    async find(typed, asker) {
      const request = parseSearch(typed, asker, perch.now())
      return (await settle(asker)) && searchWithRecaps(perch, request, monitor.all)
    },
  }
}
