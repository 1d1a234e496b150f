// The files that a shell command writes, as far as its words tell.
import type { Change } from '../events.ts'
import { programWords, type SimpleCommand } from './script.ts'

export interface ShellEdit {
  /** Absolute, or relative to the folder that the command starts in. */
  path: string
  change?: Change
  /** It happened even if the command as a whole failed. */
  survivesFailure: boolean
}

export function shellEditsIn(script: SimpleCommand[]): ShellEdit[] {
  return script.flatMap((command, index) => {
    const { outputs, input } = command
    if (programWords(command).join(' ') !== 'cat' || !input) return []
    const added = `@@\n${input.text.replace(/\n$/, '').replace(/^/gm, '+')}`
    return outputs.map(({ path, appends }) => ({
      path,
      change: appends ? { diff: added } : { content: input.text },
      survivesFailure: index === 0 && script.length > 1,
    }))
  })
}
