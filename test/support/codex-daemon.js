// A stand-in for Codex's daemon: JSON-RPC in WebSocket frames, on the socket where Codex keeps it.
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** Set `threads` to what it should report, or `silent` to have it hang. `asked` gathers the methods called. */
export async function startCodexDaemon(root) {
  const daemon = { threads: [], silent: false, asked: new Set() }
  const answers = {
    initialize({ clientInfo }) {
      daemon.clientName = clientInfo.name
      return {}
    },
    'thread/loaded/list': () => ({ data: daemon.threads.map(({ id }) => id) }),
    'thread/read': ({ threadId }) => ({ thread: daemon.threads.find(({ id }) => id === threadId) }),
  }
  const server = createServer().on('upgrade', (_, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 101 Switching Protocols\r\n\r\n')
    onMessages(socket, ({ id, method, params }) => {
      daemon.asked.add(method)
      if (daemon.silent) return
      socket.write(frame({ method: 'some/notification' }))
      socket.write(frame({ id, result: answers[method](params) }))
    })
  })
  const folder = mkdtempSync(join(tmpdir(), 'perch-'))
  await once(server.listen(join(folder, 's')), 'listening')
  mkdirSync(join(root, 'app-server-control'), { recursive: true })
  symlinkSync(join(folder, 's'), join(root, 'app-server-control', 'app-server-control.sock'))
  onTestFinished(() => {
    server.close()
    rmSync(folder, { recursive: true })
  })
  return daemon
}

function onMessages(socket, receive) {
  let bytes = Buffer.alloc(0)
  socket.on('data', (chunk) => {
    for (bytes = Buffer.concat([bytes, chunk]); bytes.length >= 8; ) {
      const short = bytes[1] & 127
      const [start, length] = short < 126 ? [6, short] : [8, bytes.readUInt16BE(2)]
      if (bytes.length < start + length) return
      const body = bytes.subarray(start, start + length).map((byte, at) => byte ^ bytes[start - 4 + (at % 4)])
      bytes = bytes.subarray(start + length)
      receive(JSON.parse(body))
    }
  })
}

function frame(message) {
  const body = Buffer.from(JSON.stringify(message))
  const length = body.length < 126 ? [body.length] : [126, body.length >> 8, body.length & 255]
  return Buffer.concat([Buffer.from([0x81, ...length]), body])
}
