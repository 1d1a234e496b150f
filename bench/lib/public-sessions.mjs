// Lays out the transcripts in a local clone as a home folder.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Where each client keeps a session, by Entire's name for the client. */
export const PLACES = {
  'Claude Code': (id) => `.claude/projects/sessions/${id}.jsonl`,
  Codex: (id) => `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
  'Copilot CLI': (id) => `.copilot/session-state/${id}/events.jsonl`,
  Pi: (id) => `.pi/agent/sessions/sessions/2026-01-01T00-00-00-000Z_${id}.jsonl`,
}

export function gitIn(clone, home) {
  const env = { PATH: process.env.PATH, HOME: home }
  return (...words) => execFileSync('git', ['-C', clone, ...words], { env, maxBuffer: 2 ** 30, stdio: 'pipe' })
}

export function writeInto(home, place, content) {
  mkdirSync(dirname(join(home, place)), { recursive: true })
  writeFileSync(join(home, place), content)
}

/** From the output of `git ls-tree -r -l`. A file that a mirror lacks has no size there, and is left out. */
export function filesIn(listed) {
  const lines = [...listed.matchAll(/^\d+ blob (\w+) +(\d+)\t(.*)/gm)]
  return lines.map(([, blob, size, path]) => ({ blob, size: Number(size), path }))
}

export function checkpointBranch(git) {
  const refs = git('for-each-ref', '--format=%(refname)').toString()
  return refs.match(/^.*entire\/checkpoints\/v1$/m)?.[0]
}

/** Writes the longest copy of each transcript. Gives each checkpoint's sessions, if the clone has one's transcript. */
export function unpackSessions(git, home) {
  const branch = checkpointBranch(git)
  if (!branch) throw new Error('the clone has no branch entire/checkpoints/v1')
  const listed = git('ls-tree', '-r', '-l', branch).toString()
  const files = filesIn(listed)
  const checkpoints = new Map()
  const longest = new Map()
  for (const [, path] of listed.matchAll(/\t(\w+\/\w+\/\d+\/metadata\.json)$/gm)) {
    const { session_id: id, agent } = JSON.parse(git('show', `${branch}:${path}`))
    const checkpoint = path.split('/').slice(0, 2).join('')
    const file = files.find((each) => each.path === `${dirname(path)}/full.jsonl`)
    checkpoints.set(checkpoint, [...(checkpoints.get(checkpoint) ?? []), { id, isPresent: Boolean(file) }])
    if (file && PLACES[agent] && file.size > (longest.get(id)?.size ?? 0))
      longest.set(id, { ...file, place: PLACES[agent](id) })
  }
  for (const { place, blob } of longest.values()) writeInto(home, place, git('cat-file', 'blob', blob))
  return new Map([...checkpoints].filter(([, sessions]) => sessions.some(({ id }) => longest.has(id))))
}
