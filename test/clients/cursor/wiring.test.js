import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createSandbox } from '../../support/perch.js'

test('Cursor gets only the events that its version is known to accept', () => {
  const { home, env, json, write } = createSandbox()
  env.PATH = join(home, 'bin')
  const installedFor = (version) => {
    chmodSync(write('bin/cursor-agent', `#!/bin/sh\necho ${version}\n`), 0o755)
    json('hooks', 'install', 'cursor')
    return JSON.parse(readFileSync(join(home, '.cursor/hooks.json'), 'utf8'))
  }
  const old = installedFor('2025.10.02-bd871ac')
  expect(old.version).toBe(1)
  expect(Object.keys(old.hooks)).toEqual(['beforeSubmitPrompt', 'afterFileEdit', 'stop'])
  expect(Object.keys(installedFor('2026.02.13-41ac335').hooks)).toContain('sessionStart')
})
