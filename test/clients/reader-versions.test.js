// A fix to a reader reaches people's histories only if its version rises.
import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../src/clients/index.ts'
import { createSandbox } from '../support/perch.js'
import { conversations } from '../support/rewritable.js'
import { samplesOf } from '../support/samples.js'

/** Each reader's version, and a digest of what that version makes of the client's samples. */
const READ = {
  claude: '1 1e1f52ed5ff1',
  codex: '1 613cf2af9331',
  copilot: '1 9806680b5121',
  opencode: '1 5cd03ca90462',
  pi: '1 46ccdb3d0aaf',
  gemini: '1 7387ac0ef0e7',
  qwen: '1 639c4f12b9cc',
  cursor: '1 d1407dfdb867',
  kiro: '1 b503f0c5a597',
  qoder: '1 46ee7dd7c50b',
  qoderwork: '1 48a208b42e3a',
}

test.each(CLIENTS.map((client) => [client.name, client]))(
  '%s reads as its version always has',
  async (name, client) => {
    const hash = createHash('sha256')
    for (const sample of samplesOf(name)) {
      const sandbox = createSandbox()
      sample.unpack(sandbox.home)
      const sessions = Object.entries(await conversations(sandbox)).map(([id, texts]) => [id, texts.sort()])
      hash.update(JSON.stringify(sessions.sort()).replaceAll(sandbox.home, '~'))
    }
    const read = `${client.readerVersion} ${hash.digest('hex').slice(0, 12)}`
    expect(read, 'Unless only its samples changed, raise its readerVersion. Then put the new value here').toBe(
      READ[name],
    )
  },
)
