// A stand-in for the program that opens the browser.
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { eventually } from './board.js'

/** Puts it on the sandbox's PATH. Gives a function that waits for its run, and returns `{ args, input }`. */
export function fakeOpener(sandbox, name = 'xdg-open') {
  const record = join(sandbox.home, 'opened')
  const file = sandbox.write(`bin/${name}`, '#!/bin/sh\n{ echo "$@"; cat; } > ~/opening && mv ~/opening ~/opened\n')
  chmodSync(file, 0o755)
  sandbox.env.PATH = dirname(file) + delimiter + sandbox.env.PATH
  return async () => {
    await eventually(() => existsSync(record)).toBe(true)
    const [args, input] = readFileSync(record, 'utf8').split('\n')
    return { args, input }
  }
}
