// Starts what the features run in the daemon, as one service.

import { Hono } from 'hono'
import type { Update } from '../engine/api.ts'
import type { Engine } from '../engine/engine.ts'
import type { DaemonContext, FeatureContext, Service } from '../features/feature.ts'
import { FEATURES } from '../features/index.ts'
import { messageOf, Outdated } from '../model/errors.ts'

export function contextOf(engine: Engine, log: (message: string) => void): DaemonContext {
  const { perch } = engine
  function follow(listener: (update: Update) => void): () => void {
    const stop = new AbortController()
    engine.subscribe({}, listener, stop.signal).catch((error) => {
      // The daemon itself acts on an upgrade.
      if (!(error instanceof Outdated)) log(messageOf(error))
    })
    return () => stop.abort()
  }
  return { sessions: engine, follow, log, env: () => perch.env, config: () => perch.config, now: () => perch.now() }
}

export async function startServices(context: FeatureContext): Promise<Required<Service>> {
  const services: Service[] = []
  async function stop(): Promise<void> {
    for (const service of services.toReversed()) await service.stop?.()
  }
  try {
    for (const feature of FEATURES) if (feature.service) services.push(await (await feature.service()).start(context))
  } catch (error) {
    await stop()
    throw error
  }
  return {
    stop,
    routes: services.reduce((all, { routes }) => (routes ? all.route('/', routes) : all), new Hono()),
    addFolder: async (dir) => Object.assign({}, ...(await Promise.all(services.map((each) => each.addFolder?.(dir))))),
    async desktop(state) {
      const all = await Promise.all(services.flatMap((each) => each.desktop?.(state) ?? []))
      return {
        menu: all.flatMap(({ menu }) => menu),
        sprite: all.find(({ sprite }) => sprite)?.sprite ?? null,
        redrawAt: Math.min(...all.map(({ redrawAt }) => redrawAt)),
      }
    },
  }
}
