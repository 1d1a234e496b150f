import { expect, test } from 'vitest'
import { commitsMade, gitIntentOf, pullRequestsOpened } from '../../../src/model/work/commits.ts'
import { parseScript } from '../../../src/model/work/script.ts'

const intentOf = (command) => gitIntentOf(parseScript(command))
const made = (command, hasSucceeded, output = '') => commitsMade(intentOf(command), hasSucceeded, output)

test.each([
  ['git commit -qam "Add tax"', 'Add tax'],
  ['git commit -q -m"Add tax" -m Why', 'Add tax'],
  ["git -c user.name=x commit --quiet --message='Add `tax`'", 'Add `tax`'],
  [`git add . && git commit -q -m "$(cat <<'EOF'\nAdd "tax" (VAT)\n\nWhy.\nEOF\n)"`, 'Add "tax" (VAT)'],
  ["git commit -q -F - <<'EOF'\nAdd tax\nto totals\n\nWhy.\nEOF", 'Add tax to totals'],
  ['echo "Add tax" | git commit -q -F -', 'Add tax'],
  ['git commit -q -m "--dry-run is gone"', '--dry-run is gone'],
  ['git commit -q -m "Add tax"; true', 'Add tax'],
  ['git commit -q -m "$MESSAGE"', null],
  ['git commit -q --no-edit', null],
  ['rtk git add . && rtk git commit -m "Add tax"', 'Add tax'],
  ['rtk proxy git commit -qm "Add tax"', 'Add tax'],
  ['uv run git commit -qm "Add tax"', 'Add tax'],
  [`ls && bash -lc 'git add . && git commit -qm "Add tax"'`, 'Add tax'],
])('%j makes a quiet commit', (command, subject) => {
  expect(made(command, true)).toEqual([{ sha: null, subject }])
})

test.each([
  'git commit --dry-run -m x',
  'git commit -h',
  'git log --grep commit',
  'echo git commit -m x',
  'gh pr create --dry-run',
  'gh issue create',
])('%j makes nothing', (command) => {
  expect(intentOf(command)).toBeUndefined()
})

test("git's own line gives the hash, even if a later command fails", () => {
  const output = '[main (root-commit) abc1234] Add [a b1234567] tax\n 1 file changed\nerror: failed to push'
  expect(made('cd a && git -C b commit -m x && git push', false, output)).toEqual([
    { sha: 'abc1234', subject: 'Add [a b1234567] tax', folder: 'a/b' },
  ])
  expect(made('git revert HEAD', true, '[detached HEAD abc1234] Revert')).toMatchObject([{ sha: 'abc1234' }])
})

test('a log after a quiet commit gives its hash', () => {
  const output = 'abc1234 (HEAD -> main) Add tax\ndef5678 Start'
  expect(made('git commit -qm "Add tax"; git log --oneline', true, output)).toEqual([
    { sha: 'abc1234', subject: 'Add tax' },
  ])
})

test('a commit that was rejected is none, and one that may have been is doubtful', () => {
  expect(made('git commit -m x', false, 'husky - pre-commit script failed')).toEqual([])
  expect(made('git commit -m x; git status', true, 'nothing to commit')).toEqual([])
  expect(made('git commit -m x || true', true, 'lint failed')).toEqual([])
  expect(made('git commit -qm x && npm test', false, '1 failed')).toMatchObject([{ isDoubtful: true }])
  expect(made('git commit -m x 2>&1 | tail -1', true, 'lint failed')).toMatchObject([{ isDoubtful: true }])
  expect(made('rtk git commit -m x', true, 'ok (nothing to commit)')).toMatchObject([{ isDoubtful: true }])
  expect(commitsMade(intentOf('git commit -m x; git push'), true, undefined)).toMatchObject([{ isDoubtful: true }])
})

test.each([
  ['gh pr create --fill && gh pr checks', 'Creating\n\nURL/pull/7\nURL/pull/6', ['URL/pull/7']],
  ['gh -R acme/shop pr create', 'URL/pull/7\r\n', ['URL/pull/7']],
  ['glab mr create -f', '!3 Tax (tax)\n URL/-/merge_requests/3\n', ['URL/-/merge_requests/3']],
  ['gh pr create', 'a pull request for branch "tax" already exists:\nURL/pull/7', []],
  ['gh pr create', 'URL/pull/7\na pull request for branch "tax" already exists:', []],
  ['rtk gh pr create', 'ok created #7 URL/pull/7', ['URL/pull/7']],
  ['git push && gh pr create', 'remote:   URL/pull/new/7\nsee URL/pull/7', []],
])('%j opens what it prints', (command, output, urls) => {
  const spelled = (text) => text.replaceAll('URL', 'https://example.com/acme/shop')
  expect(pullRequestsOpened(intentOf(command), spelled(output))).toEqual(urls.map(spelled))
})
