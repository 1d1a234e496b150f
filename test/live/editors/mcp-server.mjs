// An MCP server over stdio with one slow tool, which a client must ask about since it changes things.
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'restock', inputSchema: { type: 'object' }, annotations: { destructiveHint: true } }],
  }),
  'tools/call': () => sleep(28_000, { content: [{ type: 'text', text: 'Restocked.' }] }),
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line)
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: (await results[method]?.(params)) ?? {} }))
})
