// The command that checks whether perch reads all that it should.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const doctor: Feature = {
  commands: {
    doctor: {
      about: 'where perch looked, what it found and skipped, and what to do about it',
      options: {
        report: { about: 'print what a bug report needs, with no prompt, path or other private text' },
        json: JSON_OPTION,
      },
      examples: ['perch doctor', 'perch doctor --report'],
      load: () => import('./command.ts'),
    },
  },
}
