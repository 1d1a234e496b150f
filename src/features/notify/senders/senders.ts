import { asciiJson, inertJson } from '../../../model/text.ts'
import type { Runner } from '../../../system/programs/runner.ts'
import { powerShell } from '../../../system/programs/scripts.ts'
import { linux } from './linux.ts'
import { macos } from './macos.ts'
import type { Sender } from './notification.ts'
import { windows } from './windows.ts'

const COMMAND_TIMEOUT_MS = 30_000

export function senderFor(platform: NodeJS.Platform): Sender {
  return platform === 'darwin' ? macos : platform === 'win32' ? windows : linux
}

/** Runs the user's own command line. The event goes to its input, and never into the line. */
export async function sendToCommand(
  line: string,
  event: object,
  platform: NodeJS.Platform,
  run: Runner,
): Promise<void> {
  const argv = platform === 'win32' ? powerShell(line) : ['/bin/sh', '-c', line]
  // Windows PowerShell reads its input in the console's code page.
  const json = (platform === 'win32' ? asciiJson : inertJson)(JSON.stringify(event))
  await run(argv, { input: `${json}\n`, timeout: COMMAND_TIMEOUT_MS })
}
