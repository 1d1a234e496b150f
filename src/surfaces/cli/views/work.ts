// What both of `show`'s views say of a session's work, as plain text that is not yet inert.
import { shortened } from '../../../model/paths.ts'
import type { Conversation, Message, Session } from '../../../model/session.ts'
import { COMMIT_NOTES, type Work } from '../../../model/work/work.ts'

/** Such as `failed, exit 1`. Empty where the client records neither. */
export function resultText({ result, exitCode = null }: Message): string {
  return [result, exitCode !== null && `exit ${exitCode}`].filter(Boolean).join(', ')
}

/** Each file, with its line counts where they are known. */
export function fileTexts({ cwd }: Session, { filesWritten }: Conversation, { files }: Work): string[] {
  const edited = new Map(files.map((file) => [file.path, file]))
  return [...new Set([...filesWritten, ...edited.keys()])].map((path) => {
    const { added, removed, isDeleted = false } = edited.get(path) ?? {}
    const facts = [(added || removed) && `+${added ?? 0} -${removed ?? 0}`, isDeleted && 'deleted'].filter(Boolean)
    return `${shortened(cwd, path)}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`
  })
}

export function commitTexts({ commits, pullRequests }: Work): string[] {
  return [
    ...commits.map(
      ({ sha, subject, status }) =>
        [sha?.slice(0, 7), subject, status && `(${COMMIT_NOTES[status]})`].filter(Boolean).join(' ') || 'a commit',
    ),
    ...pullRequests.map(({ number, url }) => `#${number} ${url}`),
  ]
}
