import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

const slowMachine = { testTimeout: 60_000, hookTimeout: 60_000 }

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.js'],
          exclude: ['test/slow/**'],
          // Loading the source anew for each file would take longer than most files' tests.
          isolate: false,
          // Much of a test's time is spent waiting for a process.
          maxWorkers: availableParallelism() + 1,
          ...slowMachine,
        },
      },
      { test: { name: 'system', include: ['test/slow/**/*.test.js'], fileParallelism: false, ...slowMachine } },
    ],
  },
})
