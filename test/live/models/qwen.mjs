// node qwen.mjs PORT: a scripted chat-completions API for Qwen Code. The first pattern that matches the last
// prompt picks a script, and the number of replies since that prompt picks the step.
import { existsSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

// A step is a list of blocks. A string is text; HOLD pauses the stream until the driver calls `release`.
const HOLD = { hold: true }
const tool = (name, input) => ({ name, input })
const shell = (command) => tool('run_shell_command', { command, is_background: false })
const write = (file_path, content) => tool('write_file', { file_path, content })
const question = {
  question: 'Which database should we use?',
  header: 'Database',
  multiSelect: false,
  options: [
    { label: 'SQLite', description: 'One file' },
    { label: 'Postgres', description: 'A server' },
  ],
}

const scripts = (cwd, prompt) => [
  [/explain/i, [HOLD, 'It exports one constant.']],
  [
    /bump/i,
    [tool('read_file', { file_path: `${cwd}/src/app.ts` })],
    [tool('edit', { file_path: `${cwd}/src/app.ts`, old_string: 'n = 1', new_string: 'n = 2' })],
    [write(`${cwd}/docs/CHANGES.md`, '- n is 2\n')],
    [shell('slow-build')],
    ['Bumped and built.'],
  ],
  [/licence/, [write(`${cwd}/LICENSE`, 'MIT\n')], ['Understood, no licence.']],
  [/essay/, ['Once upon a time\n\nthere was a constant.\n\n', HOLD, 'The end.']],
  [/database/, [tool('ask_user_question', { questions: [question] })], ['Going with your choice.']],
  [
    /plan the cache/i,
    [tool('exit_plan_mode', { plan: '# Cache plan\n\n1. Add `src/cache.ts`\n' })],
    [
      tool('todo_write', {
        todos: [
          { id: '1', content: 'Add the cache', status: 'in_progress' },
          { id: '2', content: 'Use it', status: 'pending' },
        ],
      }),
    ],
    [HOLD, write(`${cwd}/src/cache.ts`, 'export const cache = new Map()\n')],
    ['Cache added.'],
  ],
  [/slow job/, [shell('slow-build')], ['Built.']],
  [/^Delegate/, [tool('agent', { description: 'An errand', prompt: 'Write the errand down' })], ['Delegated.']],
  [/^Write the errand/, [write(`${cwd}/docs/errand.md`, 'Done\n')], ['The errand is done.']],
  [/orchard/, [`Heard: ${prompt}`]],
  [/bad request/, { status: 400 }],
  [/(?:)/, ['Happy to help.']],
]

const text = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '')
const promptOf = (message) =>
  message.role === 'user' &&
  text(message)
    .replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '')
    .trim()
    .split('\n')
    .at(-1)
const gate = `${process.env.HOME}/.lab-out/release`

createServer(async (request, response) => {
  const {
    messages = [],
    tools = [],
    model,
    stream,
  } = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}')
  const at = messages.findLastIndex(promptOf)
  const prompt = tools.length > 1 ? promptOf(messages[at]) : '' // side requests get the default reply
  const cwd = messages
    .map(text)
    .join('\n')
    .match(/working in the directory: (.+)/)?.[1]
  const step = scripts(cwd, prompt)
    .find(([pattern]) => pattern.test(prompt))
    .slice(1)[messages.slice(at).filter(({ role }) => role === 'assistant').length] ?? ['Nothing more to do.']
  console.log(
    new Date().toISOString(),
    `${tools.length} tools`,
    JSON.stringify(prompt),
    '->',
    JSON.stringify(step).slice(0, 100),
  )
  const head = { id: `chatcmpl-${crypto.randomUUID()}`, created: Math.floor(Date.now() / 1000), model }
  const usage = { prompt_tokens: 1200, completion_tokens: 40, total_tokens: 1240 }
  const json = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  if (step.status) return json(step.status, { error: { type: 'invalid_request_error', message: 'Scripted failure' } })
  if (!stream)
    return json(200, {
      ...head,
      usage,
      choices: [{ index: 0, message: { role: 'assistant', content: step[0] }, finish_reason: 'stop' }],
    })

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const send = (delta, finish_reason = null) =>
    response.write(
      `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }], ...(finish_reason && { usage }) })}\n\n`,
    )
  send({ role: 'assistant' })
  for (const block of step) {
    if (block.hold) {
      while (!response.destroyed && !existsSync(gate)) await sleep(200)
      if (response.destroyed) return
      rmSync(gate)
    } else if (block.name) {
      send({
        tool_calls: [
          {
            index: 0,
            id: `call_${crypto.randomUUID().slice(0, 8)}`,
            type: 'function',
            function: { name: block.name, arguments: JSON.stringify(block.input) },
          },
        ],
      })
    } else send({ content: block })
  }
  send({}, step.some((block) => block.name) ? 'tool_calls' : 'stop')
  response.end('data: [DONE]\n\n')
}).listen(Number(process.argv[2]), '127.0.0.1')
