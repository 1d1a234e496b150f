import type { Environment } from '../../system/environment.ts'
import type { Machine, ProcessView } from '../../system/machine.ts'
import { lockHolders } from '../../system/processes/lock-holders.ts'
import { openFiles } from '../../system/processes/open-files.ts'
import { processTable } from '../../system/processes/table.ts'
import { processView } from '../../system/processes/view.ts'
import { tmuxTerminals } from '../../terminals/tmux-screen.ts'

/** A fresh look at this machine. Nothing is read until it is asked for. */
export async function currentMachine(env: Environment): Promise<Machine> {
  const table = await processTable(env.platform)
  let view: ProcessView | undefined
  return {
    ...table,
    ...tmuxTerminals(table),
    view: () => (view ??= processView(env.platform)),
    openFiles: (pid) => openFiles(pid, env.platform),
    lockHolders: (paths) => lockHolders(paths, env.platform),
  }
}
