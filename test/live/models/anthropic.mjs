// node anthropic.mjs PORT: a scripted Messages API. The first pattern that matches the last prompt picks
// a script, and the number of replies since that prompt picks the step.
import { existsSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { HOLD, scriptOf, scripts } from './anthropic-scripts.mjs'
import { taskFor } from './tasks.mjs'

const texts = ({ content }) => (typeof content === 'string' ? [content] : content.flatMap((block) => block.text ?? []))
const promptOf = (message) =>
  message.role === 'user' &&
  texts(message).findLast(
    (text) =>
      !/^(<system-reminder>|Tool loaded|\[Plan written|\[Tool call refused)/.test(text) ||
      /<task-notification>/.test(text),
  )

function reply({ system = [], messages, output_config }) {
  const all = [{ content: system }, ...messages].flatMap(texts).join('\n')
  const at = messages.findLastIndex(promptOf)
  const prompt = at < 0 ? '' : promptOf(messages[at])
  const cwd = [...all.matchAll(/(?:Primary w|W)orking directory: (.+?)( \(was .*)?$/gm)].at(-1)?.[1]
  const find = (text) =>
    (taskFor(text) && scriptOf(taskFor(text), cwd)) ??
    scripts(cwd, all.match(/\/\S+\/plans\/\S+\.md/)?.[0], prompt.split(' ').at(-1)).find(([pattern]) =>
      pattern.test(text),
    )
  if (output_config?.format?.schema?.properties?.title)
    return [JSON.stringify({ title: find(prompt.match(/<session>(.*)<\/session>/s)?.[1] ?? '')[1] })]
  // 2.0 sends each prompt again, with a reply already begun, to name the terminal.
  if (messages.at(-1).role === 'assistant') return ['}']
  if (/^<conversation>/.test(prompt)) return [JSON.stringify({ name: 'cache-layer' })] // asked for when a plan is approved
  if (/create a detailed summary/.test(prompt)) return [HOLD, '<summary>We chatted briefly.</summary>']
  if (/^\[SUGGESTION MODE/.test(prompt)) return ['']
  return (
    find(prompt).slice(2)[messages.slice(at).filter(({ role }) => role === 'assistant').length] ?? [
      'Nothing more to do.',
    ]
  )
}

const gate = `${process.env.HOME}/.lab-out/release`
const id = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll('-', '').slice(0, 24)}`

createServer(async (request, response) => {
  const raw = Buffer.concat(await request.toArray())
  if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end()
  const body = JSON.parse(raw),
    planned = reply(body),
    step = (existsSync(gate) && planned.released) || planned
  console.log(
    new Date().toISOString(),
    JSON.stringify(promptOf(body.messages.findLast(promptOf) ?? {}))?.slice(0, 100),
    '->',
    JSON.stringify(step).slice(0, 100),
  )
  if (step.status)
    return response
      .writeHead(step.status, { 'content-type': 'application/json' })
      .end(JSON.stringify({ type: 'error', error: { type: step.type, message: 'Scripted failure' } }))

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  send('message_start', {
    message: {
      id: id('msg'),
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [],
      usage: { input_tokens: 1200, output_tokens: 1 },
    },
  })
  let index = -1,
    open = false
  const close = () => {
    if (open) send('content_block_stop', { index })
    open = false
  }
  const start = (content_block) => {
    close()
    send('content_block_start', { index: ++index, content_block })
    open = content_block.type
  }
  const delta = (delta) => send('content_block_delta', { index, delta })
  for (const block of step) {
    if (block.hold) {
      while (!response.destroyed && !existsSync(gate)) {
        send('ping')
        await sleep(200)
      }
      if (response.destroyed) return
      rmSync(gate)
    } else if (block.thinking) {
      start({ type: 'thinking', thinking: '' })
      delta({ type: 'thinking_delta', thinking: block.thinking })
      delta({ type: 'signature_delta', signature: 'c2NyaXB0ZWQ=' })
    } else if (block.name) {
      start({ type: 'tool_use', id: id('toolu'), name: block.name, input: {} })
      delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) })
    } else {
      if (open !== 'text') start({ type: 'text', text: '' })
      delta({ type: 'text_delta', text: block })
    }
  }
  close()
  send('message_delta', {
    delta: { stop_reason: step.some((block) => block.name) ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: 40 },
  })
  send('message_stop')
  response.end()
}).listen(Number(process.argv[2]), '127.0.0.1')
