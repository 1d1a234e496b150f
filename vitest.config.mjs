import { defineConfig } from 'vitest/config'

const slowMachine = { testTimeout: 60_000, hookTimeout: 60_000 }

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.js',
    projects: [
      { test: { name: 'unit', include: ['test/**/*.test.js'], exclude: ['test/slow/**'], ...slowMachine } },
      { test: { name: 'system', include: ['test/slow/**/*.test.js'], fileParallelism: false, ...slowMachine } },
    ],
  },
})
