// What `resume`, `restore` and `new` share: where to go, and the questions on the way.
import { createInterface } from 'node:readline'
import type { Perch } from '../../../engine/perch.ts'
import type { SessionRow } from '../../../engine/store/sessions.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { idWord } from '../../../model/shell.ts'
import { inert } from '../../../model/text.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'
import { type Destination, FolderGone, goBack, type Opened, runHere } from '../go-back.ts'

const SPOTS = ['here', 'tab', 'split', 'window'] as const

export function destinationOf({ has, value }: Input): Destination {
  const spot = SPOTS.find((each) => each === value('in')?.toLowerCase())
  if (has('in') && !spot) throw new UsageError(`--in cannot be "${value('in')}". Use here, tab, split or window`)
  if (has('in') && has('surface')) throw new UsageError('use --in or --surface, not both')
  const blank = ['surface', 'dir'].find((name) => value(name)?.trim() === '')
  if (blank) throw new UsageError(`--${blank} needs a value`)
  return { in: spot, surface: value('surface'), folder: value('dir') }
}

export async function arrive(perch: Perch, { launch, message }: Opened): Promise<number | undefined> {
  return launch ? runHere(perch, launch) : void print([message])
}

/** When the session's folder is gone, asks for another. */
export async function goBackAsking(perch: Perch, row: SessionRow, destination: Destination): Promise<Opened> {
  try {
    return await goBack(perch, row, destination)
  } catch (error) {
    if (!(error instanceof FolderGone)) throw error
    const { message, repository } = error
    const offer = repository ? `in its main repository, ${repository}, or another folder` : 'in another folder'
    const advice = `To go on ${offer}: perch resume ${idWord(row.id, perch.env.platform)} --dir FOLDER`
    if (!canAsk()) throw new Failure(`${message}. ${advice}`)
    warn(message)
    const answer = await ask(`Folder to go on in (${repository ? `Enter for ${repository}` : 'Enter to give up'}): `)
    const folder = answer === '' ? repository : answer?.replace(/^(['"])(.*)\1$/, '$2')
    if (!folder) throw new Failure('it was not resumed')
    return goBack(perch, row, { ...destination, folder })
  }
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY)
}

/** Undefined after Ctrl-C or Ctrl-D. */
export function ask(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  return new Promise((resolve) => {
    lines.on('close', () => resolve(undefined))
    lines.question(inert(question), (answer) => {
      resolve(answer.trim())
      lines.close()
    })
  })
}
