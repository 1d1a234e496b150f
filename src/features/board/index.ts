// A repository's plan, with what is being touched in it.
import { JSON_OPTION } from '../../ui/terminal/command.ts'
import type { Feature } from '../feature.ts'

export const board: Feature = {
  commands: {
    plan: {
      about: "a repository's PLAN.md as a map, with the lines that could not be read",
      takes: '[dir]',
      options: { json: JSON_OPTION },
      examples: ['perch plan', 'perch plan ~/code/shop --json'],
      load: () => import('./plan/command.ts'),
    },
    repos: {
      about: 'list the repositories that stay on the board, or remove one',
      takes: '[remove] [dir]',
      options: { json: JSON_OPTION },
      examples: ['perch repos', 'perch repos remove ~/code/shop'],
      load: () => import('./repositories/command.ts'),
    },
    init: {
      about: 'start a PLAN.md, tell agents how to keep it, and add hooks for this repository',
      takes: '[dir]',
      options: {
        'hooks-only': { about: 'only add the hooks' },
        undo: { about: 'take out what init added' },
        yes: { about: 'has no effect: init asks nothing', short: 'y' },
      },
      examples: ['perch init', 'perch init --hooks-only', 'perch init --undo'],
      load: () => import('./init/command.ts'),
    },
  },
  extension: () => import('./extension.ts'),
  service: () => import('./service.ts'),
}
