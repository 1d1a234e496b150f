// A few of the real clients' drives, with perch on the stand-ins for Apple's programs. `MACOS=1 npm run test:live` has the rest.
import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { test } from 'vitest'

const RUN = fileURLToPath(new URL('../live/run', import.meta.url))

test.concurrent.for([
  ['claude', 'killed'],
  ['codex', 'approve'],
])('%s is followed through its scenario `%s`', async (args, { expect }) => {
  const env = { ...process.env, MACOS: '1', NO_BUILD: '1' }
  const printed = await new Promise((resolve) => {
    execFile('bash', [RUN, ...args], { env }, (_, stdout, stderr) => resolve(stdout + stderr))
  })
  expect(printed).toMatch(/: [1-9]\d* right, 0 at a known limit, 0 wrong, 0 scenarios broke off/)
})
