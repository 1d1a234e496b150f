import { createHash } from 'node:crypto'
import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { lister, readObject } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import type { Presence, Source } from '../client.ts'
import { matchFiles, type SessionFiles, terminalsOf } from '../shared/match-terminals.ts'
import { chatFolders, chatSources, META, projectFolders, STORE, transcriptsOf } from './sources.ts'

/** A launcher, under either of its names, becomes Node on a script in the install's folder. */
const PROGRAM_NAME = /^(?:cursor-agent|agent|node|MainThread)$/
const PROGRAM_PATH = /(?:^|[/\\])cursor-agent(?:$|[/\\]versions[/\\])/

export function openSessions(root: string, machine: Machine, env: Environment): Presence[] {
  const list = lister()
  const isCursor = (words: string[]): boolean =>
    words.some((word) => PROGRAM_PATH.test(word)) && !words.includes('worker-server')
  const sourcesOf = (id: string, folder: string): Source[] => {
    const transcripts = transcriptsOf(id, projectFolders(root, env))
    return [...transcripts, ...chatSources(folder, transcripts.length > 0, list)]
  }
  const chatsIn = (cwd: string): SessionFiles[] =>
    chatFolders(root, env)
      .flatMap((folder) => list(join(folder, createHash('md5').update(cwd).digest('hex'))))
      .filter(({ path }) => readObject(join(path, META))?.isSubagent !== true)
      .map(({ name: id, path }) => ({
        id,
        files: [STORE, `${STORE}-wal`].map((name) => join(path, name)),
        sources: () => sourcesOf(id, path),
      }))
  return matchFiles(terminalsOf(machine, PROGRAM_NAME, isCursor), chatsIn)
}
