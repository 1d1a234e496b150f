// The daemon's HTTP side, on this machine's loopback address only.
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { scrubLogs } from '../../daemon/logs.ts'
import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'
import { Boards } from '../../features/board/boards.ts'
import { boardRoutes } from '../../features/board/routes.ts'
import { petRoutes } from '../../features/pet/service.ts'
import { codeOf, Failure, messageOf } from '../../model/errors.ts'
import { dataFolder } from '../../system/environment.ts'
import { guarded } from './app.ts'
import { attentionRoutes } from './attention-routes.ts'
import { storedToken } from './guard.ts'
import { loginRoutes } from './login-routes.ts'
import { pageRoutes } from './page-routes.ts'
import { sessionRoutes } from './session-routes.ts'

export interface ServeOptions {
  /** The first to try. With 0 the system chooses. */
  port: number
  auth: boolean
  /** The repository that routes answer for when none is chosen. */
  dir: string | undefined
  log(message: string): void
}

export interface Served {
  port: number
  /** The page's address, with the token. */
  url: string
  /** Serves one more repository, and gives its address. */
  add(dir: string): Promise<string>
  close(): Promise<void>
}

const HOST = '127.0.0.1'
const MORE_PORTS = 20

export async function serve(perch: Perch, monitor: Monitor, options: ServeOptions): Promise<Served> {
  const token = options.auth ? storedToken(perch.store.folder) : null
  scrubEarlierLogs(perch, options.log)
  const server = createServer()
  const port = await listen(server, options.port)
  const boards = new Boards(perch, monitor, { port, log: options.log })
  const first = boards.add(options.dir ?? perch.env.home)
  const routes = [
    pageRoutes(join(perch.env.bundle ?? '', 'web')),
    loginRoutes(token, port),
    sessionRoutes(perch, monitor),
    attentionRoutes(perch, monitor),
    petRoutes(perch, monitor),
    boardRoutes(boards),
  ]
  server.on('request', getRequestListener(guarded(routes, port, token, options.log).fetch))
  await first

  const address = (query: Record<string, string>): string =>
    `http://${HOST}:${port}/?${new URLSearchParams({ ...query, ...(token && { token }) })}`.replace(/\?$/, '')
  return {
    port,
    url: address({}),
    add: async (dir) => address({ repo: (await boards.add(dir)).root }),
    async close() {
      server.close().closeAllConnections()
      await boards.close()
    },
  }
}

function scrubEarlierLogs({ env }: Perch, log: ServeOptions['log']): void {
  try {
    if (!scrubLogs(env)) return
    const how = `run \`perch stop\` and delete ${join(dataFolder(env), 'token')}`
    log(`masked the token in earlier lines of the log. If you ever shared them, replace it: ${how}`)
  } catch (error) {
    log(`cannot mask the token in earlier lines of the log: ${messageOf(error)}`)
  }
}

async function listen(server: Server, first: number): Promise<number> {
  const last = Math.min(first + MORE_PORTS, 65_535)
  for (let port = first; port <= last; port++) {
    try {
      await once(server.listen(port, HOST), 'listening')
      return (server.address() as AddressInfo).port
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE') throw error
    }
  }
  throw new Failure(`ports ${first} to ${last} are all in use. Choose another with --port.`)
}
