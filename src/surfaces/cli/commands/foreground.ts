// Becomes the daemon, or hands the request to the one that is already up.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Running } from '../../../daemon/ask.ts'
import { askDaemon, daemonRecord } from '../../../daemon/ask.ts'
import type { Surfaces } from '../../../daemon/daemon.ts'
import { log, runDaemon } from '../../../daemon/daemon.ts'
import { replaceDaemon } from '../../../daemon/replace.ts'
import { tryDaemonLock } from '../../../daemon/stop.ts'
import type { DaemonOptions } from '../../../daemon/successor.ts'
import { type Successor, startSuccessor, takeState } from '../../../daemon/successor.ts'
import { Failure } from '../../../model/errors.ts'
import { dataFolder } from '../../../system/environment.ts'
import { isFolder } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { warn } from '../../../ui/terminal/output.ts'
import { announce, announceEarlier, portOf } from './serving.ts'

/** Another may hold the lock while it is still starting, or already stopping. */
const PATIENCE_MS = 20_000

const SURFACES: Surfaces = {
  serve: async (...args) => (await import('../../web/index.ts')).serve(...args),
  desktop: async (context) => (await import('../../desktop/index.ts')).desktopsOf(context),
}

export async function runInForeground(input: Input, dir: string | undefined, desktop: boolean): Promise<undefined> {
  const { env } = input
  const { isTrial, isBackground = false, options: inherited } = takeState()
  if (isTrial) return void (await Promise.all([import('../../web/index.ts'), import('../../../daemon/open-engine.ts')]))
  const options = inherited
    ? withoutMissingFolders(inherited)
    : { dir, desktop, port: portOf(input), auth: !input.has('no-auth'), added: [] }
  // The first daemon of this terminal or service waits for this one, and starts the next.
  const parent = inherited && !isBackground ? process.channel : undefined
  if (parent) {
    process.once('disconnect', () => process.kill(process.pid))
    parent.unref()
  }

  async function handOver(successor: Successor): Promise<void> {
    if (parent) await new Promise((resolve) => process.send?.(successor, resolve))
    else process.exit(await startSuccessor(env, successor, isBackground))
  }

  const engine = await input.engine({ log, askDaemon: undefined })
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const release = tryDaemonLock(dataFolder(env))
    if (release) {
      const successor = await runDaemon(engine, SURFACES, options, (running) => announce(input, running)).finally(
        async () => {
          await engine.close()
          release()
        },
      )
      if (successor) await handOver(successor)
      return
    }
    const record = daemonRecord(env)
    if (record && record.build !== env.build) await replaceDaemon(env, record, warn)
    const join = (dir: string | undefined): Promise<Running | undefined> =>
      askDaemon(env, 'join', { dir, desktop: options.desktop }, PATIENCE_MS)
    const running = await join(options.dir)
    if (!running) continue
    for (const dir of options.added) await join(dir)
    return void announceEarlier(input, running)
  }
  throw new Failure('perch is already running, but does not answer. `perch stop` ends it.')
}

function withoutMissingFolders({ dir, added, ...rest }: DaemonOptions): DaemonOptions {
  return { ...rest, dir: dir && isFolder(dir) ? dir : undefined, added: added.filter(isFolder) }
}
