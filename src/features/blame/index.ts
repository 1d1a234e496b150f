// From a line or a commit to the session that wrote it.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const blame: Feature = {
  commands: {
    blame: {
      about: 'which session wrote each line of a file, or a commit, and at which prompt',
      takes: '[file[:line[-line]]]',
      options: {
        commit: { about: 'the sessions whose lines this commit adds', value: 'REV' },
        all: { about: 'also the sessions that the config hides' },
        json: JSON_OPTION,
      },
      examples: ['perch blame src/cart.js', 'perch blame src/cart.js:12-20', 'perch blame --commit HEAD'],
      load: () => import('./command.ts'),
    },
  },
  extension: () => import('./extension.ts'),
}
