import { askQuietly, tell } from './apple-events.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

const APP = { label: 'iTerm2', bundleId: 'com.googlecode.iterm2' }

// `w` stands for a place in the order of the windows, so the window is selected last.
const SELECT = `repeat with w in windows
  repeat with t in tabs of w
    repeat with s in sessions of t
      if unique id of s is (item 1 of argv) then
        select t
        select s
        select w
        return
      end if
    end repeat
  end repeat
end repeat
error "iTerm2 does not list its session"`

const SELECTED = 'return unique id of current session of current window'

export const iterm: Terminal = {
  ...APP,
  variables: ['ITERM_SESSION_ID'],
  recognises: ({ own, platform }) => platform === 'darwin' && !!own.ITERM_SESSION_ID,
  async select(location) {
    await tell(location.run, APP, SELECT, idOf(location))
  },
  isSelected: async (location) => (await askQuietly(location.run, APP, SELECTED)) === idOf(location),
  open: {
    tab: typedInto('current session of (create tab with default profile)', 'current window'),
    split: typedInto('(split vertically with default profile)', 'current session of current window'),
    window: typedInto('current session of (create window with default profile)', 'it'),
  },
}

/** What comes before the colon is the position at launch, which goes stale. */
const idOf = ({ variables }: Location): string => variables.ITERM_SESSION_ID?.split(':').at(-1) ?? ''

function typedInto(session: string, maker: string): (location: Location, command: NewCommand) => Promise<string> {
  const script = `tell ${maker} to set made to ${session}
tell made to write text (item 1 of argv)`
  return ({ run }, { line }) => tell(run, APP, script, line)
}
