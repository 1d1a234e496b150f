// What the cat does in the daemon.

import { Hono } from 'hono'
import type { FeatureContext, Service } from '../feature.ts'
import type { DesktopCat } from './desktop.ts'
import { petReport } from './report.ts'

export function start(context: FeatureContext): Service {
  const { engine } = context
  let cat: Promise<DesktopCat> | undefined
  return {
    routes: new Hono().get('/pet', async ({ json }) =>
      json(petReport(engine.perch, (await engine.snapshot('open')).open)),
    ),
    async desktop(state) {
      // A daemon with no desktop never loads the drawing.
      cat ??= import('./desktop.ts').then(({ DesktopCat }) => new DesktopCat(context))
      return (await cat).draw(state)
    },
  }
}
