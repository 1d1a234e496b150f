// Each awkward text, as a session's every field at once, through each outlet that needs no system program.
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { describe, expect, test } from 'vitest'
import { reportOf } from '../../src/features/cards/openclaw.ts'
import { noticeOf } from '../../src/features/notify/notice.ts'
import { sendToCommand } from '../../src/features/notify/senders.ts'
import { bubbleText } from '../../src/features/pet/bubble.ts'
import { commandLine } from '../../src/model/shell.ts'
import { inertLine } from '../../src/model/text.ts'
import { markdownOf } from '../../src/surfaces/cli/views/markdown.ts'
import { barFormat } from '../../src/surfaces/cli/views/status-bars.ts'
import { statusTable } from '../../src/surfaces/cli/views/status-table.ts'
import { brief, listReply } from '../../src/surfaces/mcp/replies.ts'
import { windowsTerminal } from '../../src/terminals/windows-terminal.ts'
import { paletteFor } from '../../src/ui/terminal/output.ts'
import { sessionList } from '../../src/ui/terminal/session-list.ts'
import { AWKWARD, controlsIn } from '../support/awkward.js'
import { createSandbox } from '../support/perch.js'
import { addClaude, jsonLines } from '../support/sessions.js'

const TEXTS = Object.entries(AWKWARD)
const ALL = Object.values(AWKWARD).join('')

/** How Windows splits a command line. */
function windowsWords(line) {
  const half = (slashes) => slashes.slice(0, slashes.length >> 1)
  return line
    .match(/(?:\\[\\"]|"(?:\\.|[^"\\])*"|[^ "])+/gs)
    .map((word) => word.replace(/(\\*)"/g, (_, slashes) => half(slashes) + (slashes.length % 2 ? '"' : '')))
}

describe.each(TEXTS)('%s', (_, text) => {
  const launch = { cwd: `/srv/${text}`, argv: ['agent', `${text}.`], variables: {} }
  const session = {
    ...Object.fromEntries(['id', 'title', 'project', 'cwd', 'branch', 'label', 'asks'].map((name) => [name, text])),
    ...{ client: 'claude', state: 'waiting', detail: 'permission', evidence: [], since: 0, startedAt: 0, updatedAt: 0 },
    resume: commandLine(launch, 'linux'),
    failure: { kind: 'other', message: text, resetsAt: null },
    concerns: [{ kind: 'checkFailed', brief: text, says: text }],
  }
  const done = { ...session, state: 'idle', detail: 'completed', unseen: true, asks: null }
  const palette = paletteFor({})
  const cardWith = (more) => reportOf({ failed: [{ ...session, reason: text, ...more }], recent: [], projects: [] })[0]

  test.each([
    ['a printed command', () => [session.resume, commandLine(launch, 'win32')]],
    [
      'a status bar',
      () => ['line', 'tmux', 'waybar', 'swiftbar'].flatMap((name) => barFormat(name)([session, done], {}, 0)),
    ],
    ['the status table', () => statusTable({ sessions: [session, done], counts: {} }, 0, { palette, width: 80 })],
    ['a list of sessions', () => sessionList([done], palette, 80)],
    [
      'a notification',
      () => Object.values(noticeOf([{ session: done }], String, 0)).flatMap((part) => part.split('\n')),
    ],
    ["the cat's bubble", () => Object.values(bubbleText([done], 0))],
    ['MCP', () => [listReply([brief(session)], 1)]],
    ['OpenClaw', () => cardWith({ resume: null }).rows[0]],
  ])('%s has only inert lines', (_, lines) => {
    expect(lines()).not.toEqual([])
    expect(lines().map(inertLine)).toEqual(lines())
  })

  test('OpenClaw gets the command unchanged, and cmux finds no key in it', () => {
    expect(cardWith({}).rows[0].at(-1)).toBe(session.resume)
    expect(session.resume).not.toMatch(/\\[nrt]/)
  })

  test('Markdown reads it back as plain text', () => {
    const conversation = { messages: [], filesWritten: [text], todos: [], recap: {} }
    const work = { files: [], commits: [], pullRequests: [], checks: [] }
    const [title, , , files] = fromMarkdown(markdownOf(session, conversation, work, false)).children
    const plain = { children: [{ type: 'text', value: inertLine(text).trim() }] }
    expect([title, files.children[0].children[0]]).toMatchObject([plain, plain])
  })

  test('a notification command on Windows reads it whole in any code page', async () => {
    let input
    await sendToCommand('notify', session, 'win32', async (_, options) => ({ input } = options))
    expect(input).toMatch(/^[ -~]+\n$/)
    expect(JSON.parse(input)).toEqual(session)
  })

  test('Windows Terminal hands it to WSL as one word', async () => {
    const seat = { run: async (argv) => argv, platform: 'linux', variables: { WSL_DISTRO_NAME: 'Debian' } }
    const argv = ['sh', '-c', session.resume]
    const given = (await windowsTerminal.open.tab(seat, { argv })).slice(-3)
    expect(given.join(' ')).not.toMatch(/(?<!\\);/)
    const joined = given.map((word) => (word.includes(' ') ? `"${word}"` : word).replaceAll('\\;', ';')).join(' ')
    expect(windowsWords(joined)).toEqual(argv)
  })
})

function awkwardHome() {
  const sandbox = createSandbox()
  const root = join(sandbox.home, AWKWARD['escape sequences'])
  const cwd = join(sandbox.home, ...Object.values(AWKWARD))
  const fields = ['prompt', 'answer', 'title', 'command', 'branch', 'file'].map((name) => [name, `walrus ${ALL}`])
  const id = `id${AWKWARD['shell code']}${AWKWARD['escape sequences']}`
  mkdirSync(cwd, { recursive: true })
  addClaude(sandbox, { ...Object.fromEntries(fields), cwd })
  sandbox.write(join(cwd, 'PLAN.md'), `# ${ALL}\n## ${ALL.replaceAll('\n', '')} {#a}\nneeds: [${ALL}]\n- [ ] ${ALL}\n`)
  const header = { type: 'session', version: 3, id, cwd: `/gone/${ALL}`, timestamp: '2026-04-13T10:00:00Z' }
  const message = { type: 'message', timestamp: header.timestamp, message: { role: 'user', content: 'walrus' } }
  sandbox.write(join(root, 'sessions/a/a.jsonl'), jsonLines([header, message]))
  sandbox.write('perch-data/config.json', JSON.stringify({ roots: [{ client: 'pi', path: root, label: ALL }] }))
  return { sandbox, cwd, id }
}

test('no command prints a control character, in a result or in an error', () => {
  const { sandbox, cwd, id } = awkwardHome()
  for (const [status, ...args] of [
    [0, 'find', 'walrus'],
    [0, 'cards'],
    [0, 'doctor'],
    [0, 'show', id],
    [0, 'plan', cwd],
    [0, 'init', cwd],
    [0, 'backup', cwd],
    [1, 'resume', 'walrus'],
    [0, 'show', ALL],
    [1, 'show', `${ALL} nowhere`],
    [1, 'new', 'claude', ALL],
    [2, 'find', '--client', ALL],
    [2, ALL],
  ]) {
    const ran = sandbox.run(...args)
    expect([ran.status, controlsIn(ran.stdout + ran.stderr)], `${args[0]}: ${ran.stderr}`).toEqual([status, []])
  }
})

test('a command that an error suggests names the session, and runs nothing else', () => {
  const { sandbox, id } = awkwardHome()
  chmodSync(sandbox.write('bin/perch', `#!/bin/sh\nprintf %s "$2"\n`), 0o755)
  const env = { PATH: `${sandbox.home}/bin:${sandbox.env.PATH}` }
  for (const command of ['jump', 'resume']) {
    const [suggested] = sandbox.run(command, id).stderr.match(/perch resume .*(?=` opens| --dir)/)
    expect(execFileSync('sh', ['-c', suggested], { cwd: sandbox.home, env, encoding: 'utf8' })).toBe(id)
  }
})
