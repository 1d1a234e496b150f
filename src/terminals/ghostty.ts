import { Failure } from '../model/errors.ts'
import { askQuietly, tell } from './apple-events.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

const APP = { label: 'Ghostty', bundleId: 'com.mitchellh.ghostty' }

// Scripting came with 1.3, which tells a terminal's folder but not its tty. That serves when only one terminal has it.
const SELECT = `try
  set found to every terminal whose tty is (item 1 of argv)
on error
  set found to every terminal whose working directory is (item 2 of argv)
end try
if (count of found) is not 1 then error "Ghostty does not say which terminal it is"
focus (item 1 of found)`

const SELECTED = 'return tty of focused terminal of selected tab of front window'

export const ghostty: Terminal = {
  ...APP,
  variables: ['TERM_PROGRAM'],
  recognises: ({ own, machine, host }) =>
    own.TERM_PROGRAM === 'ghostty' || machine.process(host ?? 0)?.name === 'ghostty',
  async select({ run, tty, folder, platform }) {
    if (platform !== 'darwin') throw new Failure('Ghostty lets other programs choose a tab only on macOS')
    await tell(run, APP, SELECT, tty ?? '', folder ?? '')
  },
  isSelected: async ({ run, tty }) => (await askQuietly(run, APP, SELECTED)) === tty,
  open: {
    tab: typedInto('new tab in front window'),
    split: typedInto('split (focused terminal of selected tab of front window) direction right'),
    window: typedInto('new window'),
  },
}

function typedInto(creation: string): (location: Location, command: NewCommand) => Promise<string> {
  const script = `set wanted to new surface configuration
set initial input of wanted to (item 1 of argv) & linefeed
${creation} with configuration wanted`
  return async ({ run, platform }, { line }) => {
    if (platform !== 'darwin') throw new Failure('Ghostty lets other programs open a tab only on macOS')
    return tell(run, APP, script, line)
  }
}
