import { NotInstalled } from '../../../system/programs/runner.ts'
import { appleScript } from '../../../system/programs/scripts.ts'
import type { Sender } from './notification.ts'

const DISPLAY = 'display notification (item 2 of argv) with title (item 1 of argv)'

/** A script's notification cannot act on a click, so terminal-notifier is used where it is installed. */
export const macos: Sender = async ({ title, body, sound, jumpCommand, signal }, run) => {
  // It drops a leading backslash. Without one, a value that starts with a bracket or a quote is parsed as a list.
  const args = Object.entries({ title, message: body || ' ', execute: jumpCommand }).flatMap(([name, value]) => [
    `-${name}`,
    `\\${value}`,
  ])
  try {
    // Some versions wait for the click.
    await run(['terminal-notifier', ...args, ...(sound ? ['-sound', 'default'] : [])], { timeout: 0, signal })
  } catch (error) {
    if (!(error instanceof NotInstalled)) throw error
    await run(appleScript(sound ? `${DISPLAY} sound name "Glass"` : DISPLAY, title, body))
  }
  return false
}
