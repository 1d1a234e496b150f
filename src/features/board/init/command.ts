// `perch init`
import { shortened } from '../../../model/paths.ts'
import { inertLine } from '../../../model/text.ts'
import { dataFolder } from '../../../system/environment.ts'
import { guardMounts } from '../../../system/mounts/guard.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { paletteFor, print, warn } from '../../../ui/terminal/output.ts'
import { folderNamed, isStarterPlan, readPlan } from '../plan/file.ts'
import { type Change, initRepository, undoInit } from './init.ts'
import { CONVENTION, fillInPrompt } from './texts.ts'

export async function run({ env, words, has }: Input): Promise<undefined> {
  guardMounts(env.home, dataFolder(env))
  const dir = folderNamed(env, words[0])
  if (has('undo')) {
    const changes = await undoInit(env, dir, has('hooks-only'))
    return void print(changes.length > 0 ? changes.map(changeLine) : ['Nothing to undo.'])
  }
  const plan = has('hooks-only') ? undefined : readPlan(dir)
  const { changes, noteFile, leftOut } = await initRepository(env, dir, has('hooks-only'))
  print(changes.map(changeLine))
  if (leftOut.length > 0) {
    const help = noteFile ? ` Start such a session with "Keep PLAN.md as ${inertLine(noteFile)} says."` : ''
    warn(`no safe place for the note on PLAN.md was found for: ${leftOut.join(', ')}.${help}`)
  }
  if (has('hooks-only') || (plan && plan.components.length > 0 && !isStarterPlan(plan))) return
  const prompt = noteFile ? [fillInPrompt(`in ${inertLine(noteFile)}`)] : [fillInPrompt('below'), '', CONVENTION]
  print(['', paletteFor().bold('To fill in the plan, give your agent this prompt:'), '', ...prompt])
}

function changeLine({ path, outcome }: Change): string {
  return `${outcome.padEnd(9)}  ${inertLine(shortened(process.cwd(), path))}`
}
