// test/inputs holds small home folders, each made up in the shape of what a real client wrote after an unusual step.
import { join } from 'node:path'
import { createSandbox } from './perch.js'
import { unpackSample } from './samples.js'

/** A sandbox whose home is a copy of the input. */
export function sandboxWith(input) {
  const sandbox = createSandbox()
  unpackSample(join(import.meta.dirname, '../inputs', input), sandbox.home)
  return sandbox
}
