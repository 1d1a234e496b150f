import { realpathSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { defineConfig } from 'vitest/config'

const slowMachine = { testTimeout: 60_000, hookTimeout: 60_000 }
const emulated = { testTimeout: 300_000, hookTimeout: 300_000 }
// Loading the source anew for each file would take longer than most files' tests.
const parallel = { ...slowMachine, isolate: false, maxWorkers: availableParallelism() }

// Tests compare paths, so the temporary folder must be no link and no short name. That of macOS is also too long for a socket.
if (process.platform === 'darwin') process.env.TMPDIR = '/private/tmp'
if (process.platform === 'win32') process.env.TEMP = realpathSync.native(tmpdir())

// docs/development.md says which suite a test belongs in.
export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.js'],
          exclude: ['**/*.{slow,system,platform}.test.js'],
          setupFiles: process.platform === 'win32' ? ['test/support/posix-only.js'] : [],
          ...parallel,
        },
      },
      { test: { name: 'slow', include: ['test/**/*.slow.test.js'], ...parallel } },
      // They share displays, mounts and the machine's memory.
      { test: { name: 'system', include: ['test/**/*.system.test.js'], fileParallelism: false, ...slowMachine } },
      { test: { name: 'platforms', include: ['test/**/*.platform.test.js'], fileParallelism: false, ...emulated } },
    ],
  },
})
