// The keys that reach outside the screen. Loaded when one is first pressed.

import { writeFileSync } from 'node:fs'
import type { SessionApi } from '../../engine/api.ts'
import type { Engine } from '../../engine/engine.ts'
import {
  copiedCommand,
  FolderGone,
  goBack,
  type Opened,
  startableClients,
  startNew,
} from '../../features/resume/public.ts'
import { Failure } from '../../model/errors.ts'
import { fromHome } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { isFolder } from '../../system/files.ts'
import { copyToClipboard } from '../../system/programs/desktop.ts'
import type { Action, Question, Row } from './state.ts'

export interface Surroundings {
  engine: Engine
  /** The process that watches. What is done through it shows in its next update. */
  watcher: SessionApi
  env: Environment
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
  const { engine, watcher, env } = around
  switch (action.type) {
    case 'resume':
      return resume(action.row, action.folder, around)
    case 'offer-new':
      return { question: whichClient(action.row, around) }
    case 'new':
      return { leave: await startNew(engine, action.client, { folder: action.folder }) }
    case 'cd':
      return changeFolder(action.row, around)
    case 'copy': {
      const command = copiedCommand(engine, action.row)
      copyToClipboard(command, env)
      return { message: `Copied: ${command}` }
    }
    case 'dismiss':
      return watcher.act('dismiss', { sessions: [action.row] })
  }
}

async function resume(row: Row, folder: string | undefined, { engine, env, cwd }: Surroundings): Promise<Result> {
  try {
    return { leave: await goBack(engine, row, { folder }) }
  } catch (error) {
    if (!(error instanceof FolderGone)) throw error
    const options = [...new Set([error.repository ?? cwd, cwd])].map((folder) => ({
      label: `${fromHome(folder, env.home)}  (${folder === cwd ? 'the current folder' : 'the main repository'})`,
      action: { type: 'resume', row, folder } as const,
    }))
    const title = `Its folder, ${fromHome(row.cwd ?? '', env.home)}, is gone. Resume it in another?`
    return { question: { title, options, selected: 0 } }
  }
}

function whichClient(row: Row | undefined, { env, cwd }: Surroundings): Question {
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
