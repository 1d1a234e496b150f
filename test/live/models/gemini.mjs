// A scripted Gemini API for Gemini CLI: node gemini.mjs PORT
// The first keyword found in the last user prompt picks a script; each tool call moves it one step on.
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

const call = (name, args) => ({ functionCall: { name, args } })
const shell = (command) => call('run_shell_command', { command, description: 'Scripted command' })
const write = (file_path, content) => call('write_file', { file_path, content })
const todos = (...states) =>
  call('write_todos', {
    todos: states.map((status, i) => ({ description: ['Write the guide', 'Check the guide'][i], status })),
  })
const choices = [
  { label: 'Red', description: 'Warm' },
  { label: 'Blue', description: 'Cool' },
]

const scripts = {
  errand: [shell('sleep 8'), call('complete_task', { result: 'The errand is done' })],
  slow: [shell('sleep 12')],
  ponder: [{ pause: 60000, text: 'Finished.' }],
  edit: [
    call('replace', { file_path: 'src/app.ts', instruction: 'Raise n', old_string: 'n = 1', new_string: 'n = 2' }),
    write('src/util.ts', 'export const twice = (n: number) => n * 2\n'),
    call('replace', { file_path: 'src/missing.ts', instruction: 'Cannot apply', old_string: 'a', new_string: 'b' }),
  ],
  deploy: [shell('timeout 10 tail -f /dev/null; touch deployed')],
  todo: [todos('in_progress', 'pending'), write('docs/guide.md', '# Guide\n'), todos('completed', 'in_progress')],
  topic: [
    call('update_topic', {
      title: 'Writing the guide',
      summary: 'A guide is needed.',
      strategic_intent: 'Write the guide.',
    }),
  ],
  interview: [
    call('ask_user', {
      questions: [{ question: 'Which colour?', header: 'Colour', type: 'choice', options: choices }],
    }),
  ],
  propose: [
    write('guide.md', '# Add a guide\n\n1. Write docs/guide.md\n'),
    call('exit_plan_mode', { plan_filename: 'guide.md' }),
  ],
  delegate: [call('invoke_agent', { agent_name: 'generalist', prompt: 'run the slow errand' })],
  fail: [{ status: 400 }],
}

function nextStep({ contents, tools, generationConfig }) {
  // Side requests: the model router and the next-speaker check want JSON, the session summary wants a line.
  if (generationConfig?.responseMimeType === 'application/json')
    return {
      text: JSON.stringify({
        complexity_reasoning: '-',
        complexity_score: 90,
        reasoning: '-',
        model_choice: 'pro',
        next_speaker: 'user',
      }),
    }
  const parts = contents.flatMap(({ role, parts }) => parts.map((part) => ({ role, ...part })))
  const at = parts.findLastIndex((part) => part.role === 'user' && part.text && !part.text.startsWith('<'))
  const prompt = parts[at]?.text ?? ''
  if (!tools)
    return {
      text: /snapshot/.test(prompt) ? 'Here it is:\n<state_snapshot>Scripted</state_snapshot>' : 'Scripted summary',
    }
  // Answers from the conversation that was sent, which shows whether a resume brought it back.
  if (/what was the number/.test(prompt))
    return { text: `The number was ${JSON.stringify(contents).match(/the number (\d+)/)?.[1]}` }
  const script = scripts[Object.keys(scripts).find((word) => new RegExp(`\\b${word}\\b`, 'i').test(prompt))]
  const done = parts.slice(at).filter((part) => part.functionCall).length
  return script?.[done] ?? { text: `Finished: ${prompt.split('\n')[0].slice(0, 60)}` }
}

createServer(async (request, response) => {
  const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}')
  if (!/generateContent/i.test(request.url))
    return response.writeHead(200, { 'content-type': 'application/json' }).end('{"totalTokens":100}')
  const { status, pause = 300, ...part } = nextStep(body)
  console.log(request.url, status ?? JSON.stringify(part))
  if (status)
    return response
      .writeHead(status, { 'content-type': 'application/json' })
      .end('{"error":{"code":400,"message":"Scripted failure","status":"INVALID_ARGUMENT"}}')
  await sleep(pause)
  const reply = JSON.stringify({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 1200, candidatesTokenCount: 30, totalTokenCount: 1230 },
  })
  if (request.url.includes('alt=sse'))
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${reply}\n\n`)
  else response.writeHead(200, { 'content-type': 'application/json' }).end(reply)
}).listen(Number(process.argv[2]), '127.0.0.1')
