// Which user is at the other end of a TCP connection within this machine. Linux only.
import type { Socket } from 'node:net'
import { endianness } from 'node:os'
import { readText } from './files.ts'

type Ends = Pick<Socket, 'localAddress' | 'localPort' | 'remoteAddress' | 'remotePort'>

const ESTABLISHED = '01'

/** As the kernel writes it: 127.0.0.1:5330 is 0100007F:14D2. */
function endpoint(address = '', port = 0): string {
  const bytes = Buffer.from(address.split('.').map(Number))
  if (endianness() === 'LE') bytes.reverse()
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase()
}

/** Undefined when it cannot be told. */
export function peerUid(socket: Ends, table = readText('/proc/net/tcp') ?? ''): number | undefined {
  const peer = endpoint(socket.remoteAddress, socket.remotePort)
  const own = endpoint(socket.localAddress, socket.localPort)
  for (const row of table.split('\n')) {
    const [, from, to, state, , , , uid] = row.trim().split(/\s+/)
    // A socket that is closing is listed as root's, whoever had it.
    if (from === peer && to === own && state === ESTABLISHED) return Number(uid)
  }
  return undefined
}
