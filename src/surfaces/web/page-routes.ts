// The board's page and its assets, from the build.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Context, Hono } from 'hono'
import { getMimeType } from 'hono/utils/mime'

export function pageRoutes(folder: string): Hono {
  async function send(context: Context, path: string): Promise<Response> {
    const content = await readFile(join(folder, path)).catch(() => undefined)
    if (!content) return context.notFound()
    return context.body(content, 200, { 'content-type': getMimeType(path) ?? 'application/octet-stream' })
  }
  return new Hono()
    .get('/', (context) => send(context, 'index.html'))
    .get('/assets/:name{\\w[\\w.-]*}', (context) => send(context, join('assets', context.req.param('name'))))
}
