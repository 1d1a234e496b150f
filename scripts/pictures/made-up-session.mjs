import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { importSource } from '../lib/import-source.mjs'

const { commitFiles } = await importSource('features/demo/repository.ts')

/**
 * Writes a session of one turn, which ends in a `reply` or a `failure`, or is still running a `command`. On a `branch`,
 * it runs in a worktree. Adds id, cwd and source.
 */
export function writeSession(home, { branch = 'main', ...given }) {
  const main = join(home, 'code', given.project)
  const cwd = branch === 'main' ? main : `${main}-${branch.replaceAll('/', '-')}`
  const repository = commitFiles(main, [], 0)
  if (cwd !== main) repository.addWorktree(cwd, branch)
  const session = { ...given, branch, cwd, id: idOf(given.prompt) }
  const { path, records } = formats[session.client](session)
  const timestamp = new Date(session.since).toISOString()
  const source = join(home, path)
  for (const folder of [cwd, dirname(source)]) mkdirSync(folder, { recursive: true })
  writeFileSync(source, records.map((record) => `${JSON.stringify({ timestamp, ...record })}\n`).join(''))
  return { ...session, source }
}

function idOf(text) {
  const digits = createHash('sha256').update(text).digest('hex')
  return digits.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')
}

const formats = {
  claude({ id, cwd, branch, prompt, reply, failure, command }) {
    const record = (type, message) => ({
      type,
      message: { role: type, ...message },
      cwd,
      sessionId: id,
      gitBranch: branch,
    })
    const answer = command
      ? { content: [{ type: 'tool_use', id: 'toolu_1', name: 'Bash', input: { command } }], stop_reason: 'tool_use' }
      : { content: [{ type: 'text', text: failure ?? reply }], stop_reason: 'end_turn' }
    return {
      path: `.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, '-')}/${id}.jsonl`,
      records: [record('user', { content: prompt }), { ...record('assistant', answer), isApiErrorMessage: !!failure }],
    }
  },

  codex({ id, cwd, branch, prompt, reply, since }) {
    const started = new Date(since).toISOString().slice(0, 19).replaceAll(':', '-')
    const event = (type, fields) => ({ type: 'event_msg', payload: { type, ...fields } })
    return {
      path: `.codex/sessions/${started.slice(0, 10).replaceAll('-', '/')}/rollout-${started}-${id}.jsonl`,
      records: [
        { type: 'session_meta', payload: { id, cwd, originator: 'codex-tui', source: 'cli', git: { branch } } },
        event('task_started'),
        event('user_message', { message: prompt }),
        event('agent_message', { message: reply }),
        event('task_complete', { last_agent_message: reply }),
      ],
    }
  },
}
