// A process beside the screen, which watches the sessions or reads their previews. Its reading, and its waits for the store, never delay a key.
import { openEngine } from '../../daemon/open-engine.ts'
import { serveSessions } from '../../engine/stream/server.ts'
import { currentEnvironment } from '../../system/environment.ts'

declare const PERCH_VERSION: string
declare const PERCH_BUILD: string

async function watch(): Promise<void> {
  const engine = await openEngine(await currentEnvironment(__dirname, PERCH_VERSION, PERCH_BUILD), {})
  await serveSessions(engine, process.stdin, process.stdout)
  await engine.close()
}

void watch()
