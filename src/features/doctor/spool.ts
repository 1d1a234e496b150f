// What has gone wrong between the hooks and the store.
import { accessSync, constants } from 'node:fs'
import type { Perch } from '../../engine/perch.ts'
import { messageOf } from '../../model/errors.ts'
import { plural } from '../../model/text.ts'
import { isMissing, statOf } from '../../system/files.ts'
import { overflowMark, rejectedFolder, spoolFolder } from '../../system/spool/folder.ts'
import { rejectedFiles } from '../../system/spool/rejected.ts'
import { causeOf, type Finding } from './finding.ts'

export function spoolFindings(perch: Perch): Finding[] {
  return [...unwritable(perch), ...overflowed(perch), ...rejected(perch)]
}

function unwritable({ env }: Perch): Finding[] {
  try {
    accessSync(`${spoolFolder(env)}/.`, constants.R_OK | constants.W_OK)
    return []
  } catch (error) {
    if (isMissing(error) && !statOf(spoolFolder(env))) return []
    const says = `hooks cannot write to the spool: ${causeOf(messageOf(error))}`
    return [
      { level: 'problem', says, advice: 'Make it a folder that your user can write to.', paths: [spoolFolder(env)] },
    ]
  }
}

function overflowed({ env }: Perch): Finding[] {
  const at = statOf(overflowMark(env))?.mtime
  if (!at) return []
  const says = `the spool was full and hook events were dropped, last on ${at.toISOString().slice(0, 10)}`
  const advice = 'Keep `perch start` running, or use perch more often. Delete this file to clear the note.'
  return [{ level: 'note', says, advice, paths: [overflowMark(env)] }]
}

function rejected({ env }: Perch): Finding[] {
  const files = rejectedFiles(env)
  return [...new Set(files.map(({ message }) => message))].map((cause) => {
    const paths = files.filter(({ message }) => message === cause).map(({ path }) => path)
    const advice = `Every other event was taken. Delete ${rejectedFolder(env)} to clear this.`
    return { level: 'problem', says: `set aside ${plural(paths.length, 'bad spool file')}: ${cause}`, advice, paths }
  })
}
