import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { idOf, WRITERS } from '../../support/large.js'
import { createSandbox } from '../../support/perch.js'

test.each(['gemini', 'kiro', 'opencode'])(
  '%s: a session gives the same when it is too long to be parsed whole',
  (format) => {
    const messagesWith = (output) => {
      const sandbox = createSandbox()
      WRITERS[format](sandbox, idOf(1), [{ prompt: 'Fix 漢 "it"', reply: 'word\n'.repeat(99), output }])
      return sandbox.json('show', '--full', idOf(1)).messages
    }
    const messages = messagesWith('short')
    expect(messages.map(({ text }) => text)).toContain('last')
    expect(messagesWith('x'.repeat(LIMITS.smallRecordBytes))).toEqual(messages)
  },
)
