// The daemon's features and server on made-up sessions, without its socket and its tray.

import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openBoard } from '../../../daemon/login-code.ts'
import { contextOf, startServices } from '../../../daemon/services.ts'
import { setStage } from '../../../features/demo/public.ts'
import { releaseClosedDatabases } from '../../../system/closed-databases.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'
import { portOf } from './serving.ts'

export async function run(input: Input): Promise<undefined> {
  // The usual port is left for the real board, which scripts look for there.
  const port = input.has('port') ? portOf(input) : 0
  const left = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'perch-demo-')))
  process.once('exit', () => rmSync(home, { recursive: true, force: true }))

  const { engine, dir, start } = await setStage(home, input)
  try {
    await engine.watch()
    const { serve } = await import('../../web/index.ts')
    const context = contextOf(engine, warn)
    const server = await serve(context, { port, auth: true }, (taken) =>
      startServices({ ...context, engine, dir, port: taken, isDemo: true }),
    )
    const stop = start()
    const url = `${server.url}&demo=1`
    print([`A demo on made-up data, until Ctrl-C: ${url}`])
    if (!input.has('no-open') && (input.has('open') || process.stdout.isTTY)) openBoard(url, input.env, warn)
    await left
    stop()
    await server.close()
  } finally {
    await engine.close()
    await releaseClosedDatabases()
  }
}
