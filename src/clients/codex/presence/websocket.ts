// Just enough WebSocket for a local socket. A library would load http, tls and crypto, which together take
// longer than the whole of `perch status` may.

/** The key only keeps web caches from replaying a handshake, so it need not be random here. */
export const HANDSHAKE = [
  'GET / HTTP/1.1',
  'Host: localhost',
  'Connection: Upgrade',
  'Upgrade: websocket',
  'Sec-WebSocket-Version: 13',
  'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==',
  '\r\n',
].join('\r\n')

const FINAL = 0x80
const MASKED = 0x80
const TEXT = 1
const CLOSE = 8

/** A frame for a text under 64 kB. Its mask is zero, which leaves the text as it is. */
export function textFrame(text: string): Buffer {
  const body = Buffer.from(text)
  const length = body.length < 126 ? [MASKED | body.length] : [MASKED | 126, body.length >> 8, body.length & 0xff]
  return Buffer.concat([Buffer.from([FINAL | TEXT, ...length, 0, 0, 0, 0]), body])
}

/** Takes a server's bytes as they arrive. Throws when it refuses the handshake or says goodbye. */
export function serverReader(onOpen: () => void, onMessage: (text: string) => void): (chunk: Buffer) => void {
  let unread: Buffer = Buffer.alloc(0)
  let isOpen = false
  let fragments: Buffer[] = []
  return (chunk) => {
    unread = Buffer.concat([unread, chunk])
    if (!isOpen) {
      const end = unread.indexOf('\r\n\r\n')
      if (end < 0) return
      if (!unread.toString('latin1', 0, end).startsWith('HTTP/1.1 101')) throw new Error('it refused the handshake')
      unread = unread.subarray(end + 4)
      isOpen = true
      onOpen()
    }
    for (let frame = firstFrame(unread); frame; frame = firstFrame(unread)) {
      unread = unread.subarray(frame.end)
      if (frame.opcode === CLOSE) throw new Error('it closed the connection')
      if (frame.opcode > CLOSE) continue // Pings: the exchange is over long before one needs an answer.
      fragments.push(frame.body)
      if (!frame.isFinal) continue
      onMessage(Buffer.concat(fragments).toString())
      fragments = []
    }
  }
}

function firstFrame(bytes: Buffer): { opcode: number; isFinal: boolean; body: Buffer; end: number } | undefined {
  const [head = 0, short = 0] = bytes
  const start = short === 127 ? 10 : short === 126 ? 4 : 2
  if (bytes.length < start) return undefined
  const end = start + (short === 127 ? Number(bytes.readBigUInt64BE(2)) : short === 126 ? bytes.readUInt16BE(2) : short)
  if (bytes.length < end) return undefined
  return { opcode: head & 0x0f, isFinal: head >= FINAL, body: bytes.subarray(start, end), end }
}
