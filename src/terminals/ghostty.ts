import { Failure } from '../model/errors.ts'
import { appleScript } from '../system/programs/runner.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

// Builds that do not tell a terminal's tty tell its folder, which serves when only one terminal has it.
const SELECT = `tell application id "com.mitchellh.ghostty"
  try
    set found to every terminal whose tty is (item 1 of argv)
  on error
    set found to every terminal whose working directory is (item 2 of argv)
  end try
  if (count of found) is not 1 then error "Ghostty does not say which terminal it is"
  focus (item 1 of found)
end tell`

const SELECTED =
  'tell application id "com.mitchellh.ghostty" to return tty of focused terminal of selected tab of front window'

export const ghostty: Terminal = {
  label: 'Ghostty',
  variables: ['TERM_PROGRAM'],
  bundleId: 'com.mitchellh.ghostty',
  recognises: ({ own }) => own.TERM_PROGRAM === 'ghostty',
  async select({ run, tty, folder, platform }) {
    if (platform !== 'darwin') throw new Failure('Ghostty lets other programs choose a tab only on macOS')
    await run(appleScript(SELECT, tty ?? '', folder ?? ''))
  },
  isSelected: async ({ run, tty }) => (await run(appleScript(SELECTED))).trim() === tty,
  open: {
    tab: typedInto('new tab in front window'),
    split: typedInto('split (focused terminal of selected tab of front window) direction right'),
    window: typedInto('new window'),
  },
}

function typedInto(creation: string): (location: Location, command: NewCommand) => Promise<string> {
  const script = `tell application id "com.mitchellh.ghostty"
  set wanted to new surface configuration
  set initial input of wanted to (item 1 of argv) & linefeed
  ${creation} with configuration wanted
end tell`
  return async ({ run, platform }, { line }) => {
    if (platform !== 'darwin') throw new Failure('Ghostty lets other programs open a tab only on macOS')
    return run(appleScript(script, line))
  }
}
