// Qoder writes Claude Code's status file only when QODER_FEATURE_CROSS_SESSION is set. Otherwise the session is inferred.
import { basename } from 'node:path'
import { lister, statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import { projectFolder, sessionSources, transcriptPath } from '../claude/sources.ts'
import { statusFiles } from '../claude/status-file.ts'
import type { Presence } from '../client.ts'
import { matchFiles, terminalsOf } from '../shared/match-terminals.ts'

const PROGRAM_NAME = /^(?:qodercli.*|node|MainThread)$/
const PROGRAM_PATH = /(?:^|[/\\])(?:qodercli(?:\.js|-[\d.]+)?|qoder)(?:\.exe)?$/

export async function openSessions(root: string, machine: Machine): Promise<Presence[]> {
  const { live, unseen } = await statusFiles(root, machine)
  const named = live.map(
    ({ path, id, cwd, process: { pid }, openedAt, status }): Presence => ({
      ...{ id, cwd, pid, attached: true, openedAt },
      sources: sessionSources(transcriptPath(root, id, cwd)),
      evidence: [{ source: 'process', says: `pid ${pid} is alive and names this session` }],
      // Qoder does not time its state, but writes the file only when something in it changes.
      status: () => status && { ...status, since: statOf(path)?.mtimeMs },
    }),
  )
  const isQoder = (words: string[]): boolean => words.some((word, index) => index < 3 && PROGRAM_PATH.test(word))
  const others = terminalsOf(machine, PROGRAM_NAME, isQoder).filter((run) => !named.some(({ pid }) => pid === run.pid))
  const inferred = matchFiles(others, (cwd) =>
    lister()(projectFolder(root, cwd)).flatMap(({ name, path }) => {
      const id = basename(name, '.jsonl')
      const isFree = id !== name && !named.some((each) => each.id === id)
      return isFree ? { id, files: [path], sources: () => sessionSources(path) } : []
    }),
  )
  return [...named, ...inferred, ...unseen]
}
