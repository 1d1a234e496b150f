import { chmodSync, readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { createSandbox } from '../../support/perch.js'

describe('selftest', () => {
  test("passes with no display, and neither reads nor writes the user's store", () => {
    const sandbox = createSandbox()
    sandbox.write('perch-data/config.json', 'not JSON')
    const { status, stdout } = sandbox.runWith({ env: { TMPDIR: sandbox.home } }, 'selftest')
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^completed=1 working=0 .*-> OK\n$/)])
    expect(readdirSync(sandbox.home, { recursive: true })).toHaveLength(2)
  })

  test('exits 1 when the hook cannot do its work', () => {
    const sandbox = createSandbox()
    chmodSync(sandbox.write('bin/mv', '#!/bin/sh\nexit 1\n'), 0o755)
    const { status, stdout } = sandbox.runWith({ env: { PATH: `${sandbox.home}/bin` } }, 'selftest')
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^completed=0 working=0 .*-> FAILED\n$/)])
  })
})
