// `resume` and `new`, and what `restore` shares with them: where to go, and the questions on the way.

import type { SessionName } from '../../../engine/api.ts'
import type { Engine } from '../../../engine/engine.ts'
import { clientNamed } from '../../../engine/ingest/roots.ts'
import { Failure, UsageError } from '../../../model/errors.ts'
import { commandLine, idWord } from '../../../model/shell.ts'
import { expandPath } from '../../../system/environment.ts'
import { statOf } from '../../../system/files.ts'
import { ask, canAsk, sessionCalled } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'
import { canSee, type Destination, FolderGone, goBack, launchOf, type Opened, runHere, startNew } from '../go-back.ts'
import { notesOn } from '../notes.ts'

const SPOTS = ['here', 'tab', 'split', 'window'] as const

export async function resume(input: Input): Promise<number | undefined> {
  const { env, words, has } = input
  const destination = destinationOf(input)
  const engine = await input.engine()
  const session = await sessionCalled({ env, sessions: engine }, words.join(' '))
  if (!has('print')) return arrive(engine, await goBackAsking(engine, session, destination))

  const launch = launchOf(engine, session, destination.samePermissions, destination.folder)
  if (!destination.folder && session.cwd && canSee(launch, session.cwd) && !statOf(session.cwd))
    warn(new FolderGone(session).message)
  for (const note of notesOn(launch.flags, session.client)) warn(note)
  return void print([commandLine(launch, env.platform)])
}

export async function startFresh(input: Input): Promise<number | undefined> {
  const { env, words } = input
  const destination = destinationOf(input)
  const [first = ''] = words
  const isFolder = !clientNamed(first.toLowerCase()) && (/[/\\]/.test(first) || statOf(expandPath(env, first)))
  const [client, folder] = words.length === 1 && isFolder ? [undefined, first] : words
  const engine = await input.engine()
  // The history tells which client was used last.
  if (client === undefined) await engine.snapshot('history')
  return arrive(engine, await startNew(engine, client, { ...destination, folder }))
}

export function destinationOf({ has, value }: Input): Destination {
  const spot = SPOTS.find((each) => each === value('in')?.toLowerCase())
  if (has('in') && !spot) throw new UsageError(`--in cannot be "${value('in')}". Use here, tab, split or window`)
  if (has('in') && has('surface')) throw new UsageError('use --in or --surface, not both')
  const blank = ['surface', 'dir'].find((name) => value(name)?.trim() === '')
  if (blank) throw new UsageError(`--${blank} needs a value`)
  const asked = { samePermissions: has('same-permissions'), lessRestricted: has('less-restricted') }
  return { in: spot, surface: value('surface'), folder: value('dir'), ...asked }
}

export async function arrive(engine: Engine, { launch, message, notes = [] }: Opened): Promise<number | undefined> {
  for (const note of notes) warn(note)
  return launch ? runHere(engine, launch) : void print([message])
}

/** When the session's folder is gone, asks for another. */
export async function goBackAsking(engine: Engine, session: SessionName, destination: Destination): Promise<Opened> {
  try {
    return await goBack(engine, session, destination)
  } catch (error) {
    if (!(error instanceof FolderGone)) throw error
    const { message, repository } = error
    const offer = repository ? `in its main repository, ${repository}, or another folder` : 'in another folder'
    const advice = `To go on ${offer}: perch resume ${idWord(session.id, engine.perch.env.platform)} --dir FOLDER`
    if (!canAsk()) throw new Failure(`${message}. ${advice}`)
    warn(message)
    const answer = await ask(`Folder to go on in (${repository ? `Enter for ${repository}` : 'Enter to give up'}): `)
    const folder = answer === '' ? repository : answer?.replace(/^(['"])(.*)\1$/, '$2')
    if (!folder) throw new Failure('it was not resumed')
    return goBack(engine, session, { ...destination, folder })
  }
}
