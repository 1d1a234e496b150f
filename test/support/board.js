// A repository in a sandbox, served by a real daemon.
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { startDaemon } from './daemon.js'
import { createSandbox } from './perch.js'

export const PLAN = `# Shop
## Take orders {#orders}
files: [src/orders/**]
needs: [pay]
- [ ] Keep a basket {#basket}
## Take payment {#pay}
files: [src/pay/**]
- [x] Charge a card {#charge}
## Send parcels {#ship}
files: [src/ship/**]
- [!] Print labels {#labels}
## decisions
- 2026-04-01: prices are in cents
`

export const eventually = (read) => expect.poll(read, { timeout: 10_000, interval: 25 })
export const nodeOf = (model, id) => model.plan.find((node) => node.id === id)
export const filesOf = (touches) => touches.map(({ file }) => file).sort()

export function createRepository(files = { 'PLAN.md': PLAN }, sandbox = createSandbox(), name = 'shop') {
  const root = join(sandbox.home, 'code', name)
  const write = (path, text = `${performance.now()}`) => sandbox.write(join(root, path), text)
  for (const [path, text] of Object.entries({ '.git/HEAD': 'ref: refs/heads/main\n', ...files })) write(path, text)
  return { sandbox, root, write }
}

export async function serveBoard(repository = createRepository()) {
  const daemon = await startDaemon(repository.sandbox, repository.root)
  const hook = (hook_event_name, fields) =>
    daemon.post('/hook', { cwd: repository.root, session_id: 'one', hook_event_name, ...fields })
  const used = (tool_name, file, fields) =>
    hook('PostToolUse', { tool_name, tool_input: { file_path: join(repository.root, file) }, ...fields })
  const model = () => daemon.get('/model')
  return { ...repository, daemon, hook, used, model, shows: (pick) => eventually(async () => pick(await model())) }
}

/** The frames of /events, as they arrive. Each must be one plain `data:` line. */
export async function listen(daemon, path = '/events') {
  const viewer = new AbortController()
  onTestFinished(() => viewer.abort())
  const response = await daemon.request(path, { signal: viewer.signal })
  const frames = []
  async function read() {
    let rest = ''
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const whole = (rest + text).split('\n\n')
      rest = whole.pop()
      frames.push(...whole.map((frame) => JSON.parse(frame.replace(/^data: /, ''))))
    }
  }
  read().catch((error) => frames.push({ error }))
  await eventually(() => frames.length).toBeGreaterThan(0)
  return { frames, response }
}
