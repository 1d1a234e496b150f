// Sessions worth going back to: in the terminal, on the page and on a dashboard.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const cards: Feature = {
  commands: {
    cards: {
      about: 'sessions to resume after a failure, those worth going back to, and the last in each project',
      options: {
        push: { about: 'put them on a dashboard: openclaw', value: 'WHERE', choices: ['openclaw'] },
        'session-key': { about: 'the OpenClaw session whose dashboard it is (agent:main:main)', value: 'KEY' },
        json: JSON_OPTION,
      },
      examples: ['perch cards', 'perch cards --push openclaw'],
      load: () => import('./command.ts'),
    },
  },
  extension: () => import('./extension.ts'),
  service: () => import('./service.ts'),
}
