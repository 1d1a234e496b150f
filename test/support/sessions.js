// Small made-up sessions, written into a sandbox as their clients would file them.

import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { search } from '../../src/engine/search/search.ts'
import { parseSearch } from '../../src/ui/search-options.ts'
import { AT, CWD, call, reply, result, typed } from './claude.js'
import { event, header, idAt } from './codex.js'

export const DAY = 86_400_000
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
export const idOf = (number) => `c${String(number).padStart(7, '0')}-2222-4333-8444-555555555555`
export const transcriptOf = (id) => `.claude/projects/-home-dev-code-shop/${id}.jsonl`

/** The text of a Claude Code transcript with one turn. */
export function claudeText({ id, prompt = 'hello', answer = 'Done.', title, command, file, ...place }) {
  const { at = AT, cwd = CWD, branch = 'main', entrypoint } = place
  const tool = (name, input) => [call(name, name, input), result(name, 'tooloutput')]
  const rows = [
    typed(prompt),
    ...(command ? tool('Bash', { command }) : []),
    ...(file ? tool('Write', { file_path: file, content: '' }) : []),
    reply(answer),
  ].map((row) => ({
    ...row,
    ...(entrypoint && { entrypoint }),
    sessionId: id,
    cwd,
    gitBranch: branch,
    timestamp: new Date(at).toISOString(),
  }))
  return jsonLines([...rows, ...(title ? [{ type: 'custom-title', customTitle: title, sessionId: id }] : [])])
}

let made = 0

export function addClaude(sandbox, { id = idOf(++made), ...session } = {}) {
  return { id, path: sandbox.write(transcriptOf(id), claudeText({ id, ...session })) }
}

export function addCodex(sandbox, { prompt = 'hello', at = AT, cwd = CWD } = {}) {
  const id = idAt(at)
  const records = [
    header({ id, cwd, git: { branch: 'main' } }, at),
    event('task_started', {}, at),
    event('user_message', { message: prompt }, at),
    event('task_complete', {}, at),
  ]
  const path = `.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${id}.jsonl`
  return { id, path: sandbox.write(path, jsonLines(records)) }
}

/** A file that a client might have left, and that cannot be read, even by root. */
export function addUnreadable(sandbox) {
  return sandbox.write('.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-broken.jsonl.zst', 'not zstd')
}

/** `perch find --json` in this process, with the options as they would be typed. */
export async function find(sandbox, query = '', options = {}) {
  const perch = sandbox.open()
  await updateIndex(perch)
  return search(perch, parseSearch({ query, ...options }, perch.env, AT), []).found
}

export const idsOf = (sessions) => sessions.map(({ id }) => id)
