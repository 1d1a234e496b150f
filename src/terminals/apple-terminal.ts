import { appleScript } from '../system/programs/runner.ts'
import type { Terminal } from './terminal.ts'

const SELECT = `tell application id "com.apple.Terminal"
  repeat with w in windows
    repeat with t in tabs of w
      if tty of t is (item 1 of argv) then
        set selected of t to true
        set miniaturized of w to false
        set index of w to 1
        return
      end if
    end repeat
  end repeat
end tell
error "Terminal does not list its tab"`

const OPEN = 'tell application id "com.apple.Terminal" to do script (item 1 of argv)'
const SELECTED = 'tell application id "com.apple.Terminal" to return tty of selected tab of front window'

export const appleTerminal: Terminal = {
  label: 'Terminal',
  variables: ['TERM_PROGRAM'],
  bundleId: 'com.apple.Terminal',
  recognises: ({ own, platform }) => platform === 'darwin' && own.TERM_PROGRAM === 'Apple_Terminal',
  async select({ run, tty }) {
    await run(appleScript(SELECT, tty ?? ''))
  },
  isSelected: async ({ run, tty }) => (await run(appleScript(SELECTED))).trim() === tty,
  // A tab would take a simulated key, and so the Accessibility permission.
  open: { window: ({ run }, { line }) => run(appleScript(OPEN, line)) },
}
