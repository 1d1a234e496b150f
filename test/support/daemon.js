// Runs `perch board ARGS` in a sandbox, on a free port, until the test ends.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { CLI } from './perch.js'

/** `get` gives the parsed body and throws unless the status is 200; `request` and `post` give the Response. */
export async function startDaemon(sandbox, ...args) {
  const port = args.includes('--port') ? [] : ['--port', '0']
  const child = spawn(sandbox.node ?? process.execPath, [CLI, 'board', ...port, ...args], {
    cwd: sandbox.home,
    env: sandbox.env,
  })
  const exited = once(child, 'exit')
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal)
    return (await exited)[0]
  }
  onTestFinished(() => stop())
  let [stdout, stderr] = ['', '']
  child.stderr.on('data', (text) => {
    stderr += text
  })
  const address = await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => {
      stdout += text
      const found = stdout.match(/(http:\S+)\n/)
      if (found) resolve(new URL(found[1]))
    })
    child.on('close', (status) => reject(new Error(`perch board exited ${status}: ${stderr}`)))
  })
  const token = address.searchParams.get('token')
  const request = (path, options = {}) =>
    fetch(address.origin + path, {
      ...options,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...options.headers },
    })
  return {
    url: address.href,
    origin: address.origin,
    pid: child.pid,
    token,
    stop,
    request,
    log: () => stderr,
    post: (path, body) =>
      request(path, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) }),
    async get(path) {
      const response = await request(path)
      if (response.status !== 200) throw new Error(`${path} gave ${response.status}: ${await response.text()}`)
      return response.json()
    },
  }
}
