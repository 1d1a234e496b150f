// The excerpts of failed commands, in an ordinary search.
import { expect, test } from 'vitest'
import { createSandbox } from '../../support/perch.js'
import { addSession, failed, highlighted } from '../../support/printed.js'
import { find, idsOf } from '../../support/sessions.js'

test.each([
  'warehouse feed rejected: checksum drift in shard 117',
  '1097 !== 731',
  "ENOENT: no such file or directory, open '/srv/shop/.env'",
  "src/cart.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'.",
])('the pasted error %j passes any number of later sessions that have its words', async (error) => {
  const sandbox = createSandbox()
  const printed = addSession(sandbox, failed(`${'starting up\n'.repeat(30)}  ${error}\n    at main`))
  const scattered = error.split(/\W+/).reverse().join(' and ')
  for (let count = 0; count < 45; count++) addSession(sandbox, [], { answer: scattered })
  const [first] = await find(sandbox, error)
  expect(first).toMatchObject({ id: printed.id, matchedIn: 'output' })
  expect(highlighted(first)).toEqual([error])
})

test('an error is found by its words when its path and numbers differ', async () => {
  const sandbox = createSandbox()
  const { id } = addSession(sandbox, failed('/ci/feed.js:12 warehouse feed rejected: checksum drift in shard 117'))
  expect(await find(sandbox, '/srv/feed.js:14 warehouse feed rejected: checksum drift in shard 9')).toMatchObject([
    { id, matchedIn: 'output' },
  ])
})

test('what was said passes what was printed, however often', async () => {
  const sandbox = createSandbox()
  const noise = () => Array.from({ length: 30 }, () => failed(`walrus tusks ${'and so on '.repeat(150)}`)).flat()
  const both = addSession(sandbox, noise(), { answer: 'The walrus tusks are fixed.' })
  const printed = addSession(sandbox, noise())
  for (const query of ['walrus', 'walrus tusks']) {
    const found = await find(sandbox, query)
    expect(idsOf(found)).toEqual([both.id, printed.id])
    expect(found.map(({ matchedIn }) => matchedIn)).toEqual(['reply', 'output'])
  }
})
