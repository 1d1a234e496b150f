// A made-up Claude Code session, written a message at a time and a second apart.
import { randomUUID } from 'node:crypto'
import { AT, call, ID, reply, result, typed } from './claude.js'

const FOLDER = '.claude/projects/-home-dev-code-shop'

export const filler = (sentences) =>
  'The basket keeps its prices in cents, and rounds them once. '.repeat(sentences).trim()

/** Nothing is on disk until `save`, which appends what was added since the last. */
export function writtenSession(sandbox, { id = ID, at = AT } = {}) {
  let [lines, count] = [[], 0]
  const line = (row, time) =>
    `${JSON.stringify({ ...row, sessionId: id, uuid: randomUUID(), timestamp: new Date(time).toISOString() })}\n`
  const add = (row) => lines.push(line(row, at + 1000 * count++))
  const session = {
    id,
    path: `${FOLDER}/${id}.jsonl`,
    prompt: (text) => add(typed(text)),
    reply: (text) => add(reply(text)),
    /** With `fails`, that is what it prints. */
    run(command, fails) {
      const name = `call-${count}`
      add(call(name, 'Bash', { command }))
      add(fails ? result(name, `Exit code 1\n${fails}`, { is_error: true }) : result(name, 'ok'))
    },
    /** Five messages each, of uneven heights. */
    turns(from, to) {
      for (let turn = from; turn <= to; turn++) {
        session.prompt(`Prompt ${turn}: ${filler(1 + (turn % 3))}`)
        session.reply(`Looking at ${turn}.`)
        session.run(`ls folder${turn}`)
        session.run(`make part${turn}`, turn % 4 === 0 ? 'error: no rule\nstopped' : undefined)
        const items = '- one **point**\n'.repeat(turn % 7)
        session.reply(`Answer ${turn}. ${filler((turn * 7) % 23)}\n\n${items}\n\`\`\`js\nconst total = ${turn}\n\`\`\``)
      }
    },
    /** Its messages go between those of the session's first seconds. */
    subagent(...replies) {
      const rows = [typed('Look around'), ...replies.map((text) => reply(text))]
      const own = rows.map((row, index) => line({ ...row, isSidechain: true, agentId: 'a1' }, at + 1500 + index))
      sandbox.append(`${FOLDER}/${id}/subagents/agent-a1.jsonl`, own.join(''))
    },
    save() {
      sandbox.append(session.path, lines.join(''))
      lines = []
    },
  }
  return session
}
