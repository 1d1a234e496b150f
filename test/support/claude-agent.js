// Makes a process look like a Claude Code session, and moves it through its states.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { call, reply, result, typed } from './claude.js'

/** Without `pid`, it is a process of its own with no terminal. */
export function agentIn(sandbox, project, pid = idleProcess(), cwd = `/home/dev/code/${project}`) {
  const id = randomUUID()
  const transcript = `.claude/projects/${cwd.replace(/[^a-z\d]/gi, '-')}/${id}`
  const startedAt = Date.now()
  let calls = 0
  const add = (row, at = Date.now(), file = `${transcript}.jsonl`) => {
    const own = { sessionId: id, cwd, uuid: randomUUID(), timestamp: new Date(at).toISOString() }
    sandbox.append(file, `${JSON.stringify({ ...row, ...own })}\n`)
  }
  const say = (status, statusUpdatedAt = Date.now()) =>
    sandbox.write(
      `.claude/sessions/${pid}.json`,
      JSON.stringify({ pid, sessionId: id, cwd, startedAt, status, statusUpdatedAt }),
    )
  add(typed(`Work on ${project}`))
  say('busy')
  return {
    id,
    pid,
    ask(command, at) {
      add(call(`call-${++calls}`, 'Bash', { command }), at)
      say('waiting', at)
    },
    approve() {
      say('busy')
      add(result(`call-${calls}`, 'ok'))
    },
    /** With `fails`, that is what it prints. */
    run(command, fails) {
      add(call(`call-${++calls}`, 'Bash', { command }))
      add(fails ? result(`call-${calls}`, `Exit code 1\n${fails}`, { is_error: true }) : result(`call-${calls}`, 'ok'))
    },
    /** `lines` begin with a space, `+` or `-`. */
    edit(file, lines) {
      const filePath = `${cwd}/${file}`
      const side = (other) => lines.filter((line) => line[0] !== other).map((line) => line.slice(1))
      const [before, after] = [side('+'), side('-')]
      const hunk = { oldStart: 10, oldLines: before.length, newStart: 10, newLines: after.length, lines }
      const input = { file_path: filePath, old_string: before.join('\n'), new_string: after.join('\n') }
      add(call(`call-${++calls}`, 'Edit', input))
      add(result(`call-${calls}`, 'ok', {}, { filePath, structuredPatch: [hunk] }))
    },
    finish(text = 'Finished.') {
      add(reply(text), Math.max(Date.now(), startedAt + 1))
      say('idle')
    },
    fail(text = 'API Error: 500') {
      add({ ...reply(text, 'stop_sequence'), isApiErrorMessage: true }, Math.max(Date.now(), startedAt + 1))
      say('idle')
    },
    finishSubagent() {
      for (const row of [typed('Look around'), reply('Found it.')]) {
        add({ ...row, isSidechain: true, agentId: 'a1' }, Date.now(), `${transcript}/subagents/agent-a1.jsonl`)
      }
    },
  }
}

function idleProcess() {
  const child = spawn(process.platform === 'win32' ? 'cmd' : 'cat', { env: { PATH: process.env.PATH } })
  onTestFinished(() => child.kill())
  return child.pid
}
