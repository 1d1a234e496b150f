// A daemon with a shell script in the place of gjs, so that a test reads what the desktop would draw.
import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createSandbox } from './perch.js'

export const eventually = (read) => expect.poll(read, { timeout: 25_000 })
export const screens = (reducedMotion) =>
  `echo '${JSON.stringify({ type: 'screens', screens: [{ x: 0, y: 0, width: 800, height: 600 }], reducedMotion })}'`
export const RECORD = 'while read -r line; do printf "%s\\n" "$line" >>"$HOME/heard"; done'

export function startWithHost(script, variables = { DISPLAY: 'stand-in' }, ...flags) {
  const sandbox = createSandbox({ variables })
  sandbox.env.PATH = join(sandbox.home, 'bin')
  if (script) chmodSync(sandbox.write('bin/gjs', `#!/bin/sh\n${script}\n`), 0o755)
  const file = sandbox.write('heard', '')
  const heard = () => readFileSync(file, 'utf8').split('\n').slice(0, -1)
  /** Each value of one part of the scene, in the order that it was sent. */
  const sent = (name) =>
    heard()
      .map((line) => JSON.parse(line))
      .filter(({ part }) => part === name)
      .map(({ value }) => value)
  onTestFinished(() => sandbox.run('stop'))
  return { sandbox, heard, sent, ...sandbox.run('start', '--port', '0', ...flags) }
}
