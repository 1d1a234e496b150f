import { setTimeout as sleep } from 'node:timers/promises'
import { logFile } from '../../../daemon/background.ts'
import { maskTokens } from '../../../daemon/logs.ts'
import { inert } from '../../../model/text.ts'
import { readText } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'

const FOLLOW_MS = 500

export async function run({ env, has }: Input): Promise<undefined> {
  const lines = (): string[] =>
    inert(maskTokens(readText(logFile(env)) ?? ''))
      .split('\n')
      .slice(0, -1)
  let shown = lines()
  print(shown)
  if (shown.length === 0 && !has('follow')) warn('the log is empty. `perch start` runs perch in the background.')
  while (has('follow')) {
    await sleep(FOLLOW_MS)
    const now = lines()
    // A shorter log is a new one.
    print(now.slice(now.length < shown.length ? 0 : shown.length))
    shown = now
  }
}
