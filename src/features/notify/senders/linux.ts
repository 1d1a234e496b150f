import { messageOf } from '../../../model/errors.ts'
import type { Sender } from './notification.ts'

export const linux: Sender = async ({ title, body, sound, signal }, run) => {
  const hint = sound ? 'string:sound-name:message-new-instant' : 'boolean:suppress-sound:true'
  const args = ['--app-name=perch', '--icon=utilities-terminal', `--hint=${hint}`, '--', title, escaped(body)]
  try {
    // It waits for the click, prints the action's name, and closes the notification when interrupted.
    return (await run(['notify-send', '--action=default=Jump', ...args], { timeout: 0, signal })).trim() === 'default'
  } catch (error) {
    // Before 0.7.10 there is no such option.
    if (!messageOf(error).includes('--action')) throw error
    await run(['notify-send', ...args])
    return false
  }
}

/** The body is markup, and notify-send also reads backslash escapes in it. The title is plain text. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('\\', '\\\\')
}
