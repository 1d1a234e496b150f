import { appleScript } from '../system/programs/runner.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

const SELECT = `tell application id "com.googlecode.iterm2"
  repeat with w in windows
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
end tell
error "iTerm2 does not list its session"`

const SELECTED = 'tell application id "com.googlecode.iterm2" to return unique id of current session of current window'

export const iterm: Terminal = {
  label: 'iTerm2',
  variables: ['ITERM_SESSION_ID'],
  bundleId: 'com.googlecode.iterm2',
  recognises: ({ own, platform }) => platform === 'darwin' && !!own.ITERM_SESSION_ID,
  async select(location) {
    await location.run(appleScript(SELECT, idOf(location)))
  },
  isSelected: async (location) => (await location.run(appleScript(SELECTED))).trim() === idOf(location),
  open: {
    tab: typedInto('current session of (create tab with default profile)', 'current window'),
    split: typedInto('(split vertically with default profile)', 'current session of current window'),
    window: typedInto('current session of (create window with default profile)', 'it'),
  },
}

/** What comes before the colon is the position at launch, which goes stale. */
const idOf = ({ variables }: Location): string => variables.ITERM_SESSION_ID?.split(':').at(-1) ?? ''

function typedInto(session: string, maker: string): (location: Location, command: NewCommand) => Promise<string> {
  const script = `tell application id "com.googlecode.iterm2"
  tell ${maker} to set made to ${session}
  tell made to write text (item 1 of argv)
end tell`
  return ({ run }, { line }) => run(appleScript(script, line))
}
