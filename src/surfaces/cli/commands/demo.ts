// The daemon's monitor and server, without its notifications and tray: nobody should be alerted to made-up work.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openBoard } from '../../../daemon/login-code.ts'
import { Monitor } from '../../../engine/live/monitor.ts'
import { setStage } from '../../../features/demo/stage.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'
import { portOf } from '../daemon/options.ts'

export async function run(input: Input): Promise<undefined> {
  // The usual port is left for the real board, which scripts look for there.
  const port = input.has('port') ? portOf(input) : 0
  const left = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'perch-demo-')))
  process.once('exit', () => rmSync(home, { recursive: true, force: true }))

  const { perch, dir, start } = setStage(home, input.env)
  const monitor = new Monitor(perch, warn)
  try {
    await monitor.settle()
    const { serve } = await import('../../web/index.ts')
    const options = { port, dir, auth: true, log: warn, demo: true }
    const server = await serve(perch, monitor, options)
    const stop = start()
    const url = `${server.url}&demo=1`
    print([`A demo on made-up data, until Ctrl-C: ${url}`])
    if (!input.has('no-open') && (input.has('open') || process.stdout.isTTY)) openBoard(url, input.env, warn)
    await left
    stop()
    await server.close()
  } finally {
    await monitor.close()
    perch.store.close()
  }
}
