// Made-up Claude Code sessions whose tools printed something.
import { AT, call, reply, result, typed } from './claude.js'
import { DAY, idOf, jsonLines, transcriptOf } from './sessions.js'

let made = 0

export function ran(command, output, { fails = false, id = `call-${++made}` } = {}) {
  const ended = fails
    ? result(id, `Exit code 1\n${output}`, { is_error: true })
    : result(id, output, {}, { stdout: output, stderr: '' })
  return [call(id, 'Bash', { command }), ended]
}

export const failed = (output) => ran('./sync', output, { fails: true })

export function read(output, id = `call-${++made}`) {
  return [call(id, 'Read', { file_path: '/etc/motd' }), result(id, output)]
}

export const committed = (sha, subject) =>
  ran(`git commit -m "${subject}"`, `[main ${sha}] ${subject}\n 1 file changed`)
export const opened = (url) => ran('gh pr create --fill', url)

/** Each is later than the one before. With `forkOf`, it begins with that session's rows, `marked` as copies or not. */
export function addSession(sandbox, rows, { prompt = 'hello', answer = 'Done.', forkOf, marked, ...more } = {}) {
  const { id = idOf(5_000_000 + ++made), at = AT - 1000 * DAY + ++made * 60_000, cwd } = more
  const mark = marked && { forkedFrom: { sessionId: forkOf.id } }
  const copies = (forkOf?.rows ?? []).map((row) => ({ ...row, sessionId: id, ...mark }))
  const own = [typed(prompt), ...rows, reply(answer)].map((row, index) => ({
    ...row,
    ...{ sessionId: id, cwd: cwd ?? row.cwd, timestamp: new Date(at + index).toISOString() },
  }))
  const all = [...copies, ...own]
  return { id, at, rows: all, path: sandbox.write(transcriptOf(id), jsonLines(all)) }
}

export const highlighted = ({ snippet, highlights }) => highlights.map((range) => snippet.slice(...range))
