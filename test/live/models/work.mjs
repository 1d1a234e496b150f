// work.mjs PORT: a scripted model for record-work.sh. It speaks chat completions and Gemini's API, and makes the same
// calls in each client's spelling. A prompt with "quota" gets HTTP 402, which no client tries again.
import { createServer } from 'node:http'

const DIR = '/home/dev/code/work'
const description = 'Run a command'
const shell = (command, more = [{}]) =>
  more.flatMap((extra) => [
    ['bash', { command, description, ...extra }],
    ['bash', { command, ...extra }],
    ['run_shell_command', { command, ...extra }],
  ])
const read = (path) => [
  ['view', { path }],
  ['read', { filePath: path }],
  ['read', { path }],
  ['read_file', { file_path: path }],
]
const write = (path, content) => [
  ['create', { path, file_text: content }],
  ['write', { filePath: path, content }],
  ['write', { path, content }],
  ['write_file', { file_path: path, content }],
]
const edit = (path, before, after) => [
  ['edit', { path, old_str: before, new_str: after }],
  ['edit', { filePath: path, oldString: before, newString: after }],
  ['edit', { path, edits: [{ oldText: before, newText: after }] }],
  ['edit', { file_path: path, old_string: before, new_string: after }],
  ['replace', { file_path: path, instruction: 'Change it', old_string: before, new_string: after }],
]
const patch = (body, patchText = `*** Begin Patch\n${body}\n*** End Patch`) => [
  ['apply_patch', { patchText }],
  ['apply_patch', patchText],
]

const SCRIPTS = {
  work: [
    shell('echo "Exit Code: 7"'),
    shell('echo kumquat; echo "no such table" >&2; exit 3'),
    shell('rm -rf build'),
    shell('pwd', [{ workdir: `${DIR}/src` }, { dir_path: 'src' }, { directory: `${DIR}/src` }]),
    read(`${DIR}/src/app.ts`),
    edit(`${DIR}/src/app.ts`, 'return 1', 'const n = 2\n    return n'),
    write(`${DIR}/src/new.ts`, 'export const m = 3\n'),
    edit(`${DIR}/src/missing.ts`, 'a', 'b'),
    shell('git add -A && git commit -m "Count to two"'),
    shell('sleep 2; echo late; exit 4', [{ mode: 'async', shellId: 'late' }, { is_background: true }]),
    [['read_bash', { shellId: 'late', delay: 5 }]],
  ],
  patch: [
    patch(
      `*** Update File: src/app.ts\n*** Move to: src/main.ts\n@@\n-    return 1\n+    return 3\n*** Delete File: README.md\n*** Add File: src/new.ts\n+export const m = 3`,
    ),
    patch('*** Update File: src/missing.ts\n@@\n-a\n+b'),
  ],
}

/** The next call that fits the tools on offer, given as their names and the names of their arguments. */
function nextCall(body, tools, done) {
  const script = SCRIPTS[/Please (work|patch)/.exec(body)?.[1]] ?? []
  const fits = ([name, args]) =>
    typeof args === 'string'
      ? tools.get(name) === null
      : tools.get(name) && Object.keys(args).every((key) => key in tools.get(name))
  return script.map((step) => step.find(fits)).filter(Boolean)[done]
}

function chat(body, { messages, tools = [], model }) {
  const offered = tools.map((tool) => [
    (tool.function ?? tool.custom).name,
    tool.function?.parameters?.properties ?? null,
  ])
  const done = messages.filter(({ role }) => role === 'tool').length
  const [name, args] = nextCall(body, new Map(offered), done) ?? []
  const call =
    typeof args === 'string'
      ? { type: 'custom', custom: { name, input: args } }
      : { type: 'function', function: { name, arguments: JSON.stringify(args) } }
  const chunk = (delta, finish_reason, usage) =>
    JSON.stringify({
      id: 'a',
      object: 'chat.completion.chunk',
      model,
      choices: [{ index: 0, delta, finish_reason }],
      usage,
    })
  const said = name ? { tool_calls: [{ index: 0, id: `call_${done}`, ...call }] } : { content: 'Finished.' }
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 }
  return [chunk({ role: 'assistant', ...said }, null), chunk({}, name ? 'tool_calls' : 'stop', usage), '[DONE]']
}

function gemini(body, { contents, tools = [] }) {
  const declared = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations)
  const offered = declared.map((tool) => [tool.name, (tool.parametersJsonSchema ?? tool.parameters)?.properties])
  const done = contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse).length
  const [name, args] = nextCall(body, new Map(offered), done) ?? []
  const parts = [name ? { functionCall: { name, args } } : { text: 'Finished.' }]
  return [JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] })]
}

createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString() || '{}'
  const asked = JSON.parse(body)
  const json = { 'content-type': 'application/json' }
  if (body.includes('Please hit the quota')) {
    const error = { code: 402, type: 'insufficient_quota', message: 'You exceeded your current quota' }
    return response.writeHead(402, json).end(JSON.stringify({ error }))
  }
  if (!asked.messages && !asked.contents) return response.writeHead(200, json).end('{}')
  const chunks = asked.messages ? chat(body, asked) : gemini(body, asked)
  if (asked.contents && !request.url.includes('alt=sse')) return response.writeHead(200, json).end(chunks[0])
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(chunks.map((each) => `data: ${each}\n\n`).join(''))
}).listen(Number(process.argv[2]), '127.0.0.1')
