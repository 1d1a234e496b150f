// Stands in for an editor or the desktop app: node codex.mjs CLIENT_NAME PROGRAM ARGUMENT...
// Runs Codex's app server, and speaks its JSON-RPC protocol over stdio. Each line of input is `ACTION TAB [WORDS]`, where
// a tab is a name for a thread. Prints what the user would see, as `TAB WHAT`.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

const [name, program, ...args] = process.argv.slice(2)
const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] })
const [tabs, pending] = [new Map(), new Map()]

const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`)
function call(method, params) {
  const id = `request-${pending.size}`
  send({ id, method, params })
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }))
}

const REQUESTS = {
  'item/commandExecution/requestApproval': 'a command',
  'item/fileChange/requestApproval': 'a patch',
  'item/permissions/requestApproval': 'permissions',
  'item/tool/requestUserInput': 'a question',
  'mcpServer/elicitation/request': 'a tool',
}

function receive({ id, method, params = {}, result, error }) {
  if (!method) return error ? pending.get(id).reject(new Error(error.message)) : pending.get(id).resolve(result)
  const own = [...tabs.values()].find((each) => each.threadId === params.threadId)
  // A thread that no tab has is a subagent, of the last one to be given a prompt.
  const tab = own ?? [...tabs.values()].sort((a, b) => b.saidAt - a.saidAt)[0]
  const show = (what) => console.log(`${tab?.name}${own ? '' : ' subagent'} ${what}`)
  if (id !== undefined) {
    tab.requests.push({ id, method, params })
    show(`asks about ${REQUESTS[method] ?? method}`)
  }
  if (method === 'turn/started' && own) tab.turnId = params.turn.id
  if (method === 'turn/completed' && own) tab.requests = []
  if (method === 'turn/started') show('began')
  if (method === 'turn/completed') show(params.turn.status)
  if (method === 'item/started') show(`started ${params.item.type}`)
  if (method === 'hook/completed' && params.run.status !== 'completed') show(`hook failed: ${params.run.status}`)
  if (method === 'thread/closed') show('closed')
}

async function open(tab, method, params) {
  const { thread, model } = await call(method, params)
  Object.assign(tab, { threadId: thread.id, model })
  return thread.id
}

function say(tab, text, mode, more) {
  tab.saidAt = Date.now()
  const collaborationMode = {
    mode,
    settings: { model: tab.model, reasoning_effort: null, developer_instructions: null },
  }
  const input = [{ type: 'text', text: text.replaceAll('\\n', '\n'), text_elements: [] }]
  return call('turn/start', { threadId: tab.threadId, input, collaborationMode, ...more })
}

function answer(tab, word) {
  const { id, method, params } = tab.requests.shift()
  const results = {
    'item/tool/requestUserInput': () => ({ answers: { [params.questions[0].id]: { answers: [word] } } }),
    'mcpServer/elicitation/request': () => ({ action: word, content: {} }),
  }
  send({ id, result: results[method]?.() ?? { decision: word } })
}

const MODE = { approvalPolicy: 'on-request', sandbox: 'workspace-write' }
const TITLE = { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] }

const actions = {
  start: (tab, cwd) => open(tab, 'thread/start', { cwd, threadSource: 'user', ...MODE }),
  reviewed: (tab, cwd) => open(tab, 'thread/start', { cwd, approvalsReviewer: 'auto_review', ...MODE }),
  resume: (tab, threadId) => open(tab, 'thread/resume', { threadId, ...MODE }),
  say: (tab, text) => say(tab, text, 'default'),
  plan: (tab, text) => say(tab, text, 'plan'),
  /** `accept`, `decline`, `cancel`, or the answer to a question. */
  answer,
  interrupt: ({ threadId, turnId }) => call('turn/interrupt', { threadId, turnId }),
  unsubscribe: ({ threadId }) => call('thread/unsubscribe', { threadId }),
  archive: ({ threadId }) => call('thread/archive', { threadId }),
  unarchive: ({ threadId }) => call('thread/unarchive', { threadId }),
  rename: ({ threadId }, name) => call('thread/name/set', { threadId, name }),
  /** The thread in which an app has a title made up. Its words are `FOLDER ephemeral` or `FOLDER kept`. */
  async title(tab, words) {
    const [cwd, kind] = words.split(' ')
    await open(tab, 'thread/start', { cwd, threadSource: 'thread_title', ephemeral: kind === 'ephemeral' })
    await say(tab, 'Make up a title for this prompt:\nsay hello', 'default', { outputSchema: TITLE })
  },
  /** What the "Trust" button of the hooks' settings does. */
  async trust(_, cwd) {
    const { data } = await call('hooks/list', { cwds: [cwd] })
    const value = Object.fromEntries(data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]))
    const edits = [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }]
    await call('config/batchWrite', { edits, reloadUserConfig: true })
  },
  quit: () => server.stdin.end(),
}

createInterface({ input: server.stdout }).on('line', (line) => receive(JSON.parse(line)))
server.on('exit', () => {
  console.log('server exited')
  process.exit()
})
await call('initialize', {
  clientInfo: { name, title: name, version: '1.0.0' },
  capabilities: { experimentalApi: true },
})
send({ method: 'initialized' })
console.log(`server ${server.pid} of ${process.pid}`)

for await (const line of createInterface({ input: process.stdin })) {
  const [, action, tab, words] = /^(\S+) ?(\S*) ?(.*)$/.exec(line)
  if (!tabs.has(tab)) tabs.set(tab, { name: tab, requests: [], saidAt: 0 })
  try {
    const result = await actions[action](tabs.get(tab), words)
    console.log(`${tab} did ${action} ${typeof result === 'string' ? result : ''}`)
  } catch (error) {
    console.log(`${tab} could not ${action}: ${error.message}`)
  }
}
