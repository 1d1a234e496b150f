// What a session did, and whether its work can be merged.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const review: Feature = {
  commands: {
    review: {
      about: 'what a session did, on one screen; with no argument, each finished one that you have not seen',
      takes: '[ref...]',
      options: {
        diff: { about: 'also the lines of each edit' },
        full: { about: 'whole lists and texts, however many screens they take' },
        json: JSON_OPTION,
      },
      examples: ['perch review', 'perch review 1', 'perch review sign-in', 'perch review 019b4c --diff'],
      load: () => import('./command.ts'),
    },
  },
  service: () => import('./service.ts'),
}
