import type { FeatureContext, Service } from '../feature.ts'
import { Boards } from './boards.ts'
import { boardRoutes } from './routes.ts'

export async function start({ engine, port, dir, log, isDemo }: FeatureContext): Promise<Service> {
  const boards = new Boards(engine.perch, await engine.watch(), { port, log, demo: isDemo })
  await boards.add(dir ?? engine.perch.env.home)
  return {
    routes: boardRoutes(boards),
    addFolder: async (folder) => ({ repo: (await boards.add(folder)).root }),
    stop: () => boards.close(),
  }
}
