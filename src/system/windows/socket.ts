// A Unix socket on Windows, where Node's `net` takes every path for a named pipe.
import { Duplex } from 'node:stream'
import { type Call, library, memory } from './api.ts'

const winsock = library('ws2_32.dll', {
  start: 'int WSAStartup(uint16_t version, void *about)',
  open: 'intptr_t WSASocketW(int family, int type, int protocol, void *like, uint32_t group, uint32_t flags)',
  set: 'int setsockopt(intptr_t socket, int level, int name, void *value, int size)',
  connect: 'int connect(intptr_t socket, void *address, int size)',
  send: 'int send(intptr_t socket, void *from, int size, int flags)',
  receive: 'int recv(intptr_t socket, void *into, int size, int flags)',
  shutdown: 'int shutdown(intptr_t socket, int how)',
  close: 'int closesocket(intptr_t socket)',
})

const VERSION = 0x202
const AF_UNIX = 1
const SOCK_STREAM = 1
/** WSA_FLAG_OVERLAPPED lets a send pass a receive that waits, and WSA_FLAG_NO_HANDLE_INHERIT keeps it from children. */
const FLAGS = 0x81
const SOL_SOCKET = 0xffff
const TIMEOUTS = [0x1005, 0x1006]
const SD_BOTH = 2
const PATH_BYTES = 108
const CHUNK_BYTES = 64 * 1024

/** A SOCKADDR_UN, from afunix.h. */
function unixAddress(path: string): Buffer {
  if (Buffer.byteLength(path) >= PATH_BYTES) throw new Error(`too long for a socket: ${path}`)
  const address = memory(2 + PATH_BYTES)
  address.writeUInt16LE(AF_UNIX)
  address.write(path, 2)
  return address
}

/** It fails after `timeoutMs` of silence, since a call that waits holds a thread and keeps the process alive. */
export function connectUnix(path: string, timeoutMs: number): Duplex {
  const address = unixAddress(path)
  winsock.start(VERSION, memory(512))
  const socket = winsock.open(AF_UNIX, SOCK_STREAM, 0, null, 0, FLAGS)
  if (socket === -1) throw new Error('Windows has no such sockets')
  const timeout = memory(4)
  timeout.writeUInt32LE(timeoutMs)
  for (const name of TIMEOUTS) winsock.set(socket, SOL_SOCKET, name, timeout, timeout.length)

  /** The calls under way, with the memory that they use. The socket is closed after them, as its number is reused. */
  const calls = new Map<Promise<number>, Buffer>()
  function run(call: Call, buffer: Buffer, ...flags: number[]): Promise<number> {
    const result = new Promise<number>((resolve, reject) =>
      call.async(socket, buffer, buffer.length, ...flags, (error: unknown, count: number) =>
        error || count < 0 ? reject(error ?? new Error('the socket failed')) : resolve(count),
      ),
    )
    calls.set(result, buffer)
    return result.finally(() => calls.delete(result))
  }
  const incoming = memory(CHUNK_BYTES)
  return new Duplex({
    allowHalfOpen: false,
    construct: (done) => void run(winsock.connect, address).then(() => done(), done),
    // A blocking send takes all or fails.
    write: (chunk, _, done) => void run(winsock.send, chunk, 0).then(() => done(), done),
    read() {
      run(winsock.receive, incoming, 0).then(
        (count) => this.push(count > 0 ? Buffer.from(incoming.subarray(0, count)) : null),
        (error) => this.destroy(error),
      )
    },
    destroy(error, done) {
      winsock.shutdown(socket, SD_BOTH)
      void Promise.allSettled(calls.keys()).then(() => winsock.close(socket))
      done(error)
    },
  })
}
