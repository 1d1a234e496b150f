// A transcript, with what its place tells. Cowork's rows name folders of its own, where the user knows theirs.
import type { SessionEvent } from '../../model/events.ts'
import type { Json } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { LineParser } from '../client.ts'
import { inApp } from '../shared/in-app.ts'
import { isCowork, taskFolderOf } from './desktop/folders.ts'
import { foldersOf, onHost, taskAt } from './desktop/record.ts'
import { DESKTOP_APP } from './entrypoints.ts'
import type { ParserState } from './records/state.ts'
import { transcript as plain } from './records/transcript.ts'
import { isInXcode } from './sources.ts'

interface State extends ParserState {
  /** The folder of the Cowork task that has it. */
  task?: string | undefined
}

const withHostPaths: LineParser<State> = {
  ...plain,
  start: (path, session, earlier) =>
    Object.assign(plain.start(path, session, earlier), { task: isCowork(path) ? taskFolderOf(path) : undefined }),
  read(row, state, emit) {
    const { task } = state
    plain.read(row, state, task ? (fragment, event) => emit(fragment, ofTask(event, task, state)) : emit)
  },
}

export const transcript = inApp(withHostPaths, (path) => {
  if (isInXcode(path)) return { kind: 'editor', name: 'Xcode' }
  return taskFolderOf(path) ? DESKTOP_APP : undefined
})

function ofTask(event: SessionEvent, task: string, state: State): SessionEvent {
  switch (event.type) {
    case 'context':
      return { ...event, cwd: foldersOf(factsOf(task, state))[0], branch: undefined }
    case 'commandRun':
      return event.cwd ? { ...event, cwd: onHost(event.cwd, task, factsOf(task, state)) } : event
    case 'editProposed':
    case 'fileWritten':
    case 'fileDeleted':
      return { ...event, path: onHost(event.path, task, factsOf(task, state)) }
    default:
      return event
  }
}

/** The user can add a folder at any time, so the record is read anew with each piece of the transcript. */
const recordsRead = new WeakMap<State, Json>()

function factsOf(task: string, state: State): Json {
  let facts = recordsRead.get(state)
  if (!facts) {
    const { record } = taskAt(task)
    facts = (record && readObject(record)) || {}
    recordsRead.set(state, facts)
  }
  return facts
}
