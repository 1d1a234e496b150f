// The MCP server in a sandbox, through the official SDK's client. `call` parses a reply, and throws an error's text.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished } from 'vitest'
import { LIMITS } from '../../src/model/limits.ts'
import { CLI, createSandbox } from './perch.js'

export async function connect(config) {
  const sandbox = createSandbox()
  if (config) sandbox.write('perch-data/config.json', JSON.stringify(config))
  const client = new Client({ name: 'test', version: '1' })
  const { env, home: cwd } = sandbox
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env, cwd }))
  onTestFinished(() => client.close())
  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input })
    expect(content[0].text.length).toBeLessThanOrEqual(LIMITS.mcpReplyChars)
    if (isError) throw new Error(content[0].text)
    return parsed(content[0].text)
  }
  return { sandbox, client, call }
}

export function parsed(reply) {
  const [head, ...page] = reply.split('\n')
  return { ...JSON.parse(head), page: page.join('\n') }
}
