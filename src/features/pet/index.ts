// A cat that grows with healthy work.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const pet: Feature = {
  commands: {
    pet: {
      about: "the cat: its mood, its level, and today's working and waiting time",
      options: { json: JSON_OPTION },
      examples: ['perch pet'],
      load: () => import('./command.ts'),
    },
  },
  extension: () => import('./extension.ts'),
  service: () => import('./service.ts'),
}
