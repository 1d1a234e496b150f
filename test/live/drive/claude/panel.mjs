// panel.mjs ENTRYPOINT [FLAG...]: stands in for an editor's panel or an app, which runs Claude Code over its stream
// protocol. It prints what the panel would show. A typed line is a prompt, unless it names one of the `buttons`.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

const [entrypoint, ...flags] = process.argv.slice(2)

// As `ps` shows them under the VS Code extension. The Agent SDK passes the first four, and the fifth if it can be asked.
const STREAM = ['--output-format', 'stream-json', '--verbose', '--input-format', 'stream-json']
const ASKING = ['--permission-prompt-tool', 'stdio', '--setting-sources=user,project,local']
const EXTENSION = ['--include-partial-messages', '--enable-auth-status', '--no-chrome', '--replay-user-messages']

const args = [...STREAM, ...ASKING, ...(entrypoint === 'claude-vscode' ? EXTENSION : []), ...flags]
// An editor has no terminal to hand down.
const env = { ...process.env, CLAUDE_CODE_ENTRYPOINT: entrypoint, TMUX: undefined, TMUX_PANE: undefined }
const client = spawn('claude', args, { env, detached: true })
client.stderr.pipe(process.stderr)
client.on('exit', (code, signal) => {
  console.log(`closed: ${signal ?? code}`)
  process.exit()
})

const send = (message) => client.stdin.write(`${JSON.stringify(message)}\n`)
const request = (request, id = randomUUID()) => send({ type: 'control_request', request_id: id, request })
let dialogs = []
let results = 0

function answer(responseTo) {
  const { request_id, request } = dialogs.shift()
  const response = { ...responseTo(request.input), toolUseID: request.tool_use_id }
  send({ type: 'control_response', response: { subtype: 'success', request_id, response } })
}

function prompt(...texts) {
  const message = { role: 'user', content: texts.map((text) => ({ type: 'text', text })) }
  send({ type: 'user', uuid: randomUUID(), session_id: '', parent_tool_use_id: null, message })
}

const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."
const FILE = `${process.cwd()}/src/app.ts`
const MAYBE = 'This may or may not be related to the current task.'
const buttons = {
  allow: () => answer((input) => ({ behavior: 'allow', updatedInput: input })),
  deny: () => answer(() => ({ behavior: 'deny', message: REFUSAL, interrupt: true })),
  pick: (label) =>
    answer((input) => ({
      behavior: 'allow',
      updatedInput: { ...input, answers: { [input.questions[0].question]: label } },
    })),
  stop: () => request({ subtype: 'interrupt' }),
  opened: (text) =>
    prompt(`<ide_opened_file>The user opened the file ${FILE} in the IDE. ${MAYBE}</ide_opened_file>`, text),
  selected: (text) =>
    prompt(
      `<ide_selection>The user selected the lines 1 to 1 from ${FILE}:\nconst n\n\n${MAYBE}</ide_selection>`,
      text,
    ),
  // The Agent SDK closes the input, and ends a process that outlasts that.
  close() {
    client.stdin.end()
    setTimeout(() => client.kill(), 2000)
  },
}

createInterface(process.stdin).on('line', (line) => {
  const [, button, rest] = /^:(\w+) ?(.*)/.exec(line) ?? []
  if (button) buttons[button](rest)
  else prompt(line)
})

createInterface(client.stdout).on('line', (line) => {
  const message = JSON.parse(line)
  if (message.type === 'control_response' && message.response.request_id === 'first') {
    console.log(`ready: pid ${client.pid}`)
  } else if (message.type === 'control_request' && message.request.subtype === 'can_use_tool') {
    dialogs.push(message)
    console.log(`asks: ${message.request.tool_name}`)
  } else if (message.type === 'control_cancel_request') {
    dialogs = dialogs.filter(({ request_id }) => request_id !== message.request_id)
  } else if (message.type === 'system' && message.subtype === 'init') {
    console.log(`session: ${message.session_id}`)
  } else if (message.type === 'assistant') {
    for (const { text, name } of message.message.content) if (text || name) console.log(text ?? `calls: ${name}`)
  } else if (message.type === 'result') {
    console.log(`result ${++results}: ${message.is_error ? 'error' : 'success'}`)
  }
})

request({ subtype: 'initialize' }, 'first')
