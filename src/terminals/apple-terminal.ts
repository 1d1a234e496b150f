import { askQuietly, tell } from './apple-events.ts'
import type { Terminal } from './terminal.ts'

const APP = { label: 'Terminal', bundleId: 'com.apple.Terminal' }

// The settings are a window too, which cannot list tabs. A tab whose shell has ended keeps a tty that may be reused.
// `w` stands for a place in the order of the windows, which leaving the Dock changes, so the id is used.
const SELECT = `set found to missing value
repeat with w in windows
  try
    repeat with t in tabs of w
      if tty of t is (item 1 of argv) and processes of t is not {} then
        set found to id of w
        set selected of t to true
      end if
    end repeat
  end try
end repeat
if found is missing value then error "Terminal does not list its tab"
set miniaturized of window id found to false
set frontmost of window id found to true`

const OPEN = 'do script (item 1 of argv)'
const SELECTED = 'return tty of selected tab of front window'

export const appleTerminal: Terminal = {
  ...APP,
  variables: ['TERM_PROGRAM'],
  // macOS shows no variables of a program that has changed its title.
  recognises: ({ own, platform, machine, host }) =>
    platform === 'darwin' && (own.TERM_PROGRAM === 'Apple_Terminal' || machine.process(host ?? 0)?.name === 'Terminal'),
  async select({ run, tty }) {
    await tell(run, APP, SELECT, tty ?? '')
  },
  isSelected: async ({ run, tty }) => (await askQuietly(run, APP, SELECTED)) === tty,
  // A tab would take a simulated key, and so the Accessibility permission.
  open: { window: ({ run }, { line }) => tell(run, APP, OPEN, line) },
}
