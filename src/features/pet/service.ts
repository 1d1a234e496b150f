import { Hono } from 'hono'
import type { FeatureContext, Service } from '../feature.ts'
import { petReport } from './pet.ts'
import type { PetReport } from './report.ts'

export function start({ engine }: FeatureContext): Service {
  const report = async (): Promise<PetReport> => petReport(engine.perch, (await engine.snapshot('open')).open)
  return { routes: new Hono().get('/pet', async (context) => context.json(await report())) }
}
