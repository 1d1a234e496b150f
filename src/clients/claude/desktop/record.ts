// local_ID.json: the desktop app's record of a session. It also holds the account and the system prompt, which are not read.
import { dirname, join } from 'node:path'
import { NO_FRAGMENT } from '../../../model/events.ts'
import { type Json, object, string, time } from '../../../model/json.ts'
import { absolute, isAbsolutePath, lastName } from '../../../model/paths.ts'
import { lister, readJsonFile } from '../../../system/files.ts'
import type { SnapshotParser } from '../../client.ts'
import { DESKTOP_APP } from '../entrypoints.ts'
import { messageIn, withoutContext } from '../records/typed.ts'
import { SESSION_ID } from '../sources.ts'
import { isCowork, type Task, tasksAmong } from './folders.ts'

/** Cowork's virtual machine has each of the user's folders at /sessions/NAME/mnt/MOUNT. */
const MOUNTED = /^\/sessions\/[^/]+\/mnt\/([^/]+)\/?(.*)$/s
const TASKS_OWN = new Set(['outputs', 'uploads', '.claude'])

export const record: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const facts = readJsonFile(path) ?? {}
    const session = string(facts.cliSessionId)
    if (!session || !SESSION_ID.test(session))
      return emit(NO_FRAGMENT, { type: 'skipped', reason: "the desktop app's record of a session that never ran" })
    const fragment = { session, role: 'catalog' } as const
    // The Code tab's transcript names its folder, and is on another machine if the session was.
    const task = isCowork(path) && { cwd: foldersOf(facts)[0], firstPrompt: firstPromptOf(facts) }
    emit(fragment, { type: 'context', app: DESKTOP_APP, ...task, at: time(facts.createdAt) })
    // Whoever chose it, this is the title that the user knows from the app.
    const title = string(facts.title)
    if (title) emit(fragment, { type: 'renamed', title, byUser: true, at: time(facts.lastActivityAt) })
  },
}

function firstPromptOf({ initialMessage }: Json): string | undefined {
  const text = withoutContext(string(initialMessage) ?? '')
  return text && !messageIn(text) ? text : undefined
}

/** Those that the user gave a task. The first counts as the session's folder. */
export function foldersOf({ userSelectedFolders: folders }: Json): string[] {
  return Array.isArray(folders) ? folders.filter((each) => typeof each === 'string' && isAbsolutePath(each)) : []
}

export function taskAt(folder: string): Task {
  return tasksAmong(lister()(dirname(folder))).find((task) => task.folder === folder) ?? { folder, record: undefined }
}

/** A path in the virtual machine as this machine has it. Any other stays as it is. */
export function onHost(path: string, taskFolder: string, facts: Json): string {
  const [, mount, rest = ''] = MOUNTED.exec(path) ?? []
  if (!mount) return path
  const names = object(facts.folderMountNames)
  const chosen = foldersOf(facts).find((folder) => (names[folder] ?? lastName(folder)) === mount)
  const folder = chosen ?? (TASKS_OWN.has(mount) ? join(taskFolder, mount) : undefined)
  return folder ? absolute(folder, `./${rest}`).replace(/(?<=[^:/\\])[/\\]$/, '') : path
}
