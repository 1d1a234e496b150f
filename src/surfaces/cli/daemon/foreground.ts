// Becomes the daemon, or hands the request to the one that is already up.
import { setTimeout as sleep } from 'node:timers/promises'
import { askDaemon, daemonRecord } from '../../../daemon/ask.ts'
import { runDaemon } from '../../../daemon/daemon.ts'
import type { Running } from '../../../daemon/questions.ts'
import { replaceDaemon } from '../../../daemon/replace.ts'
import { type DaemonOptions, takeState } from '../../../daemon/state.ts'
import { type Successor, startSuccessor } from '../../../daemon/successor.ts'
import { openPerch } from '../../../engine/perch.ts'
import { tryLock } from '../../../engine/store/lock.ts'
import { Failure } from '../../../model/errors.ts'
import { isFolder } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { warn } from '../../../ui/terminal/output.ts'
import { announce, announceEarlier, portOf } from './options.ts'

/** Another may hold the lock while it is still starting, or already stopping. */
const PATIENCE_MS = 20_000

export async function runInForeground(input: Input, dir: string | undefined, desktop: boolean): Promise<undefined> {
  const { env } = input
  const { isTrial, isBackground = false, options: inherited } = takeState()
  if (isTrial) return void (await import('../../web/index.ts'))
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

  const perch = openPerch(env)
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const release = tryLock(perch.store.folder, 'daemon')
    if (release) {
      const successor = await runDaemon(perch, options, (running) => announce(input, running)).finally(() => {
        perch.store.close()
        release()
      })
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
