// The daemon's HTTP side, on this machine's loopback address only.

import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { type Context, Hono } from 'hono'
import { getMimeType } from 'hono/utils/mime'
import type { Surfaces } from '../../daemon/daemon.ts'
import { scrubLogs } from '../../daemon/logs.ts'
import { codeOf, Failure, messageOf } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { dataFolder } from '../../system/environment.ts'
import { guarded, storedToken } from './guard.ts'
import { loginRoutes } from './login-routes.ts'
import { searchRoutes } from './search-routes.ts'
import { sessionRoutes } from './session-routes.ts'
import { statusEvents } from './status-events.ts'

const HOST = '127.0.0.1'
const MORE_PORTS = 20

/** `port` is the first to try, and with 0 the system chooses. `start` gives the features, once the port is known. */
export const serve: Surfaces['serve'] = async (context, options, start) => {
  const { env, log } = context
  const token = options.auth ? storedToken(dataFolder(env())) : null
  scrubEarlierLogs(env(), log)
  const server = createServer()
  const port = await listen(server, options.port)
  const events = statusEvents(context)
  const ready = start(port).then((features) => {
    const own = [pageRoutes(join(env().bundle ?? '', 'web')), loginRoutes(token, port), sessionRoutes(context)]
    return { features, app: guarded([...own, searchRoutes(context), events.routes, features.routes], port, token, log) }
  })
  // A request that comes early waits.
  server.on(
    'request',
    getRequestListener(async (request, bindings) => (await ready).app.fetch(request, bindings)),
  )
  function stopServing(): void {
    // Not chained: in Node 20.1, `close` gives nothing back.
    server.close()
    server.closeAllConnections()
    events.stop()
  }
  const { features } = await ready.catch((error) => {
    stopServing()
    throw error
  })

  const address = (query: Record<string, string>): string =>
    `http://${HOST}:${port}/?${new URLSearchParams({ ...query, ...(token && { token }) })}`.replace(/\?$/, '')
  return {
    port,
    url: address({}),
    add: async (dir) => address(await features.addFolder(dir)),
    async close() {
      stopServing()
      await features.stop()
    },
  }
}

/** The page and its assets, from the build. */
function pageRoutes(folder: string): Hono {
  async function send(context: Context, path: string): Promise<Response> {
    const content = await readFile(join(folder, path)).catch(() => undefined)
    if (!content) return context.notFound()
    return context.body(content, 200, { 'content-type': getMimeType(path) ?? 'application/octet-stream' })
  }
  return new Hono()
    .get('/', (context) => send(context, 'index.html'))
    .get('/assets/:name{\\w[\\w.-]*}', (context) => send(context, join('assets', context.req.param('name'))))
}

function scrubEarlierLogs(env: Environment, log: (message: string) => void): void {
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
