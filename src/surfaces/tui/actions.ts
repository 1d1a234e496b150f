// The keys that reach outside the screen. Loaded when one is first pressed.
import { writeFileSync } from 'node:fs'
import { dismiss } from '../../engine/actions/dismiss.ts'
import { jumpTo } from '../../engine/actions/jump.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { type SessionRow, sessionNamed } from '../../engine/store/sessions.ts'
import { FolderGone, goBack, type Opened, startableClients, startNew } from '../../features/resume/go-back.ts'
import { launchOf } from '../../features/resume/resume.ts'
import { Failure } from '../../model/errors.ts'
import { commandLine } from '../../model/shell.ts'
import { copyToClipboard } from '../../system/clipboard.ts'
import { isFolder } from '../../system/files.ts'
import { fromHome } from './spans.ts'
import { type Action, isSame, type Question, type Row } from './state.ts'

export interface Surroundings {
  perch: Perch
  open: Live[]
  cwd: string
  /** Where the wrapper from `perch shell` looks for a folder to change to. */
  cdFile: string | undefined
}

/** With `leave`, the screen closes. */
export interface Result {
  message?: string
  question?: Question
  leave?: Partial<Opened>
}

export async function perform(action: Action, around: Surroundings): Promise<Result> {
  const { perch, open } = around
  switch (action.type) {
    case 'resume':
      return resume(action.row, action.folder, around)
    case 'offer-new':
      return { question: whichClient(action.row, around) }
    case 'new':
      return { leave: await startNew(perch, action.client, { folder: action.folder }) }
    case 'cd':
      return changeFolder(action.row, around)
    case 'copy': {
      const command = commandLine(launchOf(perch, storedRow(perch, action.row)), perch.env.platform)
      copyToClipboard(command, perch.env)
      return { message: `Copied: ${command}` }
    }
    case 'dismiss':
      return dismiss(
        perch,
        open.filter(({ session }) => isSame(session, action.row)),
      )
  }
}

function storedRow({ store }: Perch, { client, id }: Row): SessionRow {
  const stored = sessionNamed(store, client, id)
  if (!stored) throw new Failure('this session has no prompt yet')
  return stored
}

async function resume(row: Row, folder: string | undefined, { perch, open, cwd }: Surroundings): Promise<Result> {
  const live = open.find(({ session }) => isSame(session, row))
  if (live && live.key === undefined) {
    const { ok, message } = await jumpTo(perch, live)
    return ok ? { leave: { message } } : { message }
  }
  try {
    return { leave: await goBack(perch, storedRow(perch, row), { folder }) }
  } catch (error) {
    if (!(error instanceof FolderGone)) throw error
    const options = [...new Set([error.repository ?? cwd, cwd])].map((folder) => ({
      label: `${fromHome(folder, perch.env.home)}  (${folder === cwd ? 'the current folder' : 'the main repository'})`,
      action: { type: 'resume', row, folder } as const,
    }))
    const title = `Its folder, ${fromHome(row.cwd ?? '', perch.env.home)}, is gone. Resume it in another?`
    return { question: { title, options, selected: 0 } }
  }
}

function whichClient(row: Row | undefined, { perch: { env }, cwd }: Surroundings): Question {
  const folder = existingFolder(row) ?? cwd
  const installed = startableClients(env)
  if (installed.length === 0) throw new Failure('no client is on the PATH')
  return {
    title: `Start a new session in ${fromHome(folder, env.home)}`,
    options: installed.map(({ name, label }) => ({ label, action: { type: 'new', client: name, folder } })),
    selected: Math.max(
      0,
      installed.findIndex(({ name }) => name === row?.client),
    ),
  }
}

function existingFolder(row: Row | undefined): string | undefined {
  return [row?.cwd, row?.projectPath].find((path) => path && isFolder(path)) ?? undefined
}

function changeFolder(row: Row, { cdFile }: Surroundings): Result {
  if (!cdFile) throw new Failure('only your shell can change its folder. `perch shell --help` shows the line to add')
  const folder = existingFolder(row)
  if (!folder) throw new Failure(row.cwd ? `its folder, ${row.cwd}, is gone` : 'its folder is not known')
  writeFileSync(cdFile, folder)
  return { leave: {} }
}
