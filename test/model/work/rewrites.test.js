import { expect, test } from 'vitest'
import { call, eventsOf, result } from '../../support/claude.js'
import { writesOf } from '../../support/folded.js'

test.each([
  ['git checkout side', []],
  ['git fetch && git -C web rebase origin/main', []],
  ['git stash pop', []],
  ['npx prettier --write .', []],
  ['npx biome check --write src', []],
  ['npm run format', []],
  ['black .', []],
  ['python generate.py && git commit -am "merge it"', ['/a.js']],
  ['git apply fix.patch', ['/a.js']],
])("a file that the client saw change during `%s` gives the session's writes %j", (command, writes) => {
  const bashEditDiff = { changedFiles: ['/a.js'] }
  expect(writesOf(eventsOf([call('a', 'Bash', { command }), result('a', '', {}, { bashEditDiff })]))).toEqual(writes)
})
