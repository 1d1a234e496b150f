// A fix to a reader reaches people's histories only if its version rises. NAME/reader-version.txt holds the version
// and a digest of what it makes of the client's samples. A first run writes it.
import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../src/clients/index.ts'
import { createSandbox } from '../support/perch.js'
import { conversations } from '../support/rewritable.js'
import { samplesOf } from '../support/samples.js'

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
    const read = `${client.readerVersion} ${hash.digest('hex').slice(0, 12)}\n`
    const advice = 'Unless only its samples changed, raise its readerVersion. Then run `npm test -- reader-versions -u`'
    await expect(read, advice).toMatchFileSnapshot(`${name}/reader-version.txt`)
  },
)
