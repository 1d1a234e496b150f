// A named pipe is not private. Node makes it with Windows's default access list, which lets anyone connect to read, also
// over the network, and once the daemon has died anyone may take its name. So each end first shows a key from
// daemon.json. A stranger who has taken the name learns only the key of a daemon that is gone.
import type { Socket } from 'node:net'

export interface Keys {
  command: string
  daemon: string
}

/**
 * Reads a line of the key's length, and says whether `matches` accepts it. What follows it stays unread. False too for
 * a socket that closes first.
 */
export function receiveKey(socket: Socket, key: string, matches: (given: string) => boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const onReadable = (): void => {
      const line = socket.read(key.length + 1)
      if (line === null) return
      socket.off('readable', onReadable)
      resolve(matches(String(line).slice(0, -1)))
    }
    socket.on('readable', onReadable).once('close', () => resolve(false))
  })
}
