// Going back to a session, reopening those that went down, and starting a fresh one.
import type { Option } from '../../ui/terminal/command.ts'
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

const places = ['here', 'tab', 'split', 'window']
const going: Record<string, Option> = {
  in: { about: 'here (the default), or in a new tab, split or window', value: 'WHERE', choices: places },
  surface: { about: 'in a tmux pane or cmux surface that is at its prompt', value: 'SURFACE' },
}
const samePermissions: Option = { about: 'also give back what turned off or loosened permission checks' }
const lessRestricted: Option = { about: 'go on even without a flag that may have restricted the session' }

export const resume: Feature = {
  commands: {
    resume: {
      about: 'go back to a session, in its own folder',
      takes: '<ref...>',
      options: {
        ...going,
        dir: { about: 'in this folder, when its own is gone', value: 'FOLDER' },
        'same-permissions': samePermissions,
        'less-restricted': lessRestricted,
        print: { about: 'print the command, and do not run it' },
      },
      examples: ['perch resume 1', 'perch resume 1 --in split', 'perch resume checkout rounding --print'],
      load: async () => ({ run: (await import('./commands/open.ts')).resume }),
    },
    restore: {
      about: 'reopen the sessions that were open when the machine or the terminal went down',
      takes: '[ref...]',
      options: {
        all: { about: 'all of them, without asking' },
        in: { about: 'each in a tab (the default), split or window; or one here', value: 'WHERE', choices: places },
        'same-permissions': samePermissions,
        'less-restricted': lessRestricted,
        print: { about: 'print the commands, and do not run them' },
        forget: { about: 'take them off this list' },
        json: JSON_OPTION,
      },
      examples: ['perch restore', 'perch restore --all'],
      load: () => import('./commands/restore.ts'),
    },
    new: {
      about: 'start a fresh session; with no client, in the one that you used last',
      takes: '[client] [dir]',
      options: going,
      examples: ['perch new', 'perch new CLIENT ~/code/shop --in tab'],
      load: async () => ({ run: (await import('./commands/open.ts')).startFresh }),
    },
  },
}
