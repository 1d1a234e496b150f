import { Hono } from 'hono'
import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'
import { petReport } from './pet.ts'

export function petRoutes(perch: Perch, monitor: Monitor): Hono {
  return new Hono().get('/pet', async (context) => {
    await monitor.refresh()
    return context.json(petReport(perch, monitor.open))
  })
}
