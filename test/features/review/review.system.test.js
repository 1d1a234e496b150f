import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { uncommittedAmong } from '../../../src/features/review/uncommitted.ts'
import { AT, call, typed } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { repositoryAt } from '../../support/git.js'
import { createSandbox } from '../../support/perch.js'
import { shellPane } from '../../support/shell-pane.js'
import { addWorked, cartSteps, ran } from '../../support/worked.js'

function shop() {
  const sandbox = createSandbox()
  const repository = repositoryAt(sandbox, 'shop')
  for (const name of ['clean.js', 'changed.js', 'staged.js', 'old/gone.js', 'theirs.js'])
    repository.write(name, 'one\n')
  repository.write('.gitignore', 'ignored.js\n.trees\n')
  repository.commit('Begin')
  const ask = (paths, cwd = repository.folder, variables = sandbox.env) =>
    uncommittedAmong(paths, { cwd, worktree: null }, { home: sandbox.home, platform: process.platform, variables })
  return { sandbox, repository, ask, at: (name) => join(repository.folder, name) }
}

test("only the session's own files are listed as uncommitted, and the repository is left as it was", async () => {
  const { sandbox, repository, ask, at } = shop()
  const odd = ['new/a b.js', '--help', ':(top)*', '결제\n.js']
  for (const name of ['changed.js', 'staged.js', 'theirs.js', 'ignored.js', ...odd]) repository.write(name, 'two\n')
  repository.git('add', 'staged.js')
  rmSync(at('old'), { recursive: true })
  repository.write('clean.js', 'one\n')
  const before = repository.snapshot()
  const dirty = ['changed.js', 'staged.js', 'old/gone.js', 'old', ...odd].map(at)
  const others = [...['clean.js', 'ignored.js', 'never.js'].map(at), sandbox.write('notes/plan.md', 'a plan')]
  expect(await ask([...others, ...dirty])).toEqual(dirty)
  expect(await ask([at('clean.js')])).toEqual([])
  expect(repository.snapshot()).toEqual(before)
})

test('each file is asked for in its own checkout, through a symlink too, however many there are', async () => {
  const { sandbox, repository, ask, at } = shop()
  repository.git('worktree', 'add', '.trees/fix')
  symlinkSync(repository.folder, join(sandbox.home, 'link'))
  const many = Array.from({ length: 300 }, (_, number) => `${'long'.repeat(40)}${number}`)
  for (const name of ['.trees/fix/clean.js', 'changed.js', ...many]) repository.write(name, 'two\n')
  const dirty = [at('.trees/fix/clean.js'), join(sandbox.home, 'link/changed.js'), ...many.map(at)]
  expect(await ask([at('clean.js'), ...dirty])).toEqual(dirty)
})

test('git cannot tell for a removed worktree, outside a repository, or when it is missing', async () => {
  const { sandbox, ask, at } = shop()
  expect(await ask([at('.trees/gone/clean.js')], at('.trees/gone'))).toBeNull()
  expect(await ask([at('.trees/gone/clean.js')])).toBeNull()
  expect(await ask([sandbox.write('notes/plan.md', '')], sandbox.home)).toBeNull()
  expect(await ask([at('clean.js')], undefined, { ...sandbox.env, PATH: sandbox.home })).toBeNull()
})

test('a commit says when it was amended, or when no branch has it', () => {
  const { sandbox, repository } = shop()
  const commit = (subject) =>
    ran(`git commit -m ${subject}`, `[main ${repository.commit(subject).slice(0, 7)}] ${subject}`)
  const steps = [typed('Go'), commit('Kept'), commit('Mended')]
  repository.git('commit', '--amend', '--allow-empty', '-m', 'By hand')
  steps.push(commit('Undone'), ran('git commit -m Other', '[main 1234567] Other'))
  repository.git('reset', '--hard', 'HEAD~1')
  const { id } = addWorked(sandbox, steps, { cwd: repository.folder })
  const statuses = sandbox.json('review', id).commits.map(({ status }) => status)
  expect(statuses).toEqual([undefined, 'amended', 'noBranch', undefined])
  expect(sandbox.run('review', id).stdout).toContain('(no branch has this hash) Undone')
})

test('git settles a commit whose command has no result', () => {
  const { sandbox, repository } = shop()
  const sha = repository.commit('Made', AT + 60_000)
  const steps = ['Made', 'Never'].map((subject) => call(subject, 'Bash', { command: `git commit -m ${subject}` }))
  const { id } = addWorked(sandbox, [typed('Go'), ...steps], { cwd: repository.folder, at: AT })
  expect(sandbox.json('review', id).commits).toEqual([{ sha, subject: 'Made', at: AT + 1000 }])
})

test("a quiet commit's hash outlives its branch and a new reading, and a busy store does not hold up the review", () => {
  const { sandbox, repository, at } = shop()
  repository.git('worktree', 'add', '.trees/fix')
  repository.gitAt(AT + 1000, '-C', '.trees/fix', 'commit', '--allow-empty', '-m', 'Quiet')
  const sha = repository.git('rev-parse', 'fix')
  const { id, path } = addWorked(sandbox, [typed('Go'), ran('git commit -qm Quiet')], { cwd: at('.trees/fix'), at: AT })
  const commits = () => sandbox.json('review', id).commits
  sandbox.json('index')
  sandbox.json('status')
  const database = new DatabaseSync(join(sandbox.home, 'perch-data/perch.db'))
  database.exec('BEGIN IMMEDIATE')
  expect(commits()).toMatchObject([{ sha }])
  database.close()
  expect(commits()).toMatchObject([{ sha }])
  repository.git('worktree', 'remove', '.trees/fix')
  repository.git('branch', '-D', 'fix')
  expect(commits()).toMatchObject([{ sha, status: 'noBranch' }])
  writeFileSync(path, `\n${readFileSync(path, 'utf8')}`)
  expect(commits()).toMatchObject([{ sha }])
})

const unseenIn = (sandbox) => sandbox.json('review').map(({ project }) => project)

test('in a terminal, sessions come one at a time: Enter marks one seen, k keeps it, and q leaves the rest', async () => {
  const sandbox = createSandbox()
  const pane = shellPane(sandbox)
  for (const project of ['one', 'two', 'three']) {
    agentIn(sandbox, project).finish()
    sandbox.json('status')
  }
  pane.run('perch review')
  await pane.shows(/Work on one.*1\/3/s)
  pane.type('k')
  await pane.shows(/Work on two.*2\/3/s)
  pane.type('d')
  await pane.shows('No edits recorded.')
  pane.press('Enter')
  await pane.shows(/Work on three.*3\/3/s)
  pane.type('q')
  await pane.shows('Marked 1 of 3 sessions as seen.')
  expect(unseenIn(sandbox)).toEqual(['one', 'three'])
})

test('a turn that ends while the last one is on the screen is not marked seen', async () => {
  const sandbox = createSandbox()
  const pane = shellPane(sandbox)
  const agent = agentIn(sandbox, 'shop')
  agent.finish()
  pane.run('perch review')
  await pane.shows('1/1')
  agent.ask('npm run lint')
  agent.approve()
  agent.finish()
  pane.press('Enter')
  await pane.shows(/npm run lint.*another turn/s)
  expect(unseenIn(sandbox)).toEqual(['shop'])
  pane.press('Enter')
  await pane.shows('Marked 1 of 1 session as seen.')
})

test("j goes to the session's pane", async () => {
  const sandbox = createSandbox()
  const pane = shellPane(sandbox)
  const other = pane.server.pane('new-window', { args: ['-t', pane.tmux('display', '-p', '#{session_id}')] })
  agentIn(sandbox, 'shop', other.pid).finish()
  pane.run('perch review')
  await pane.shows('j jump')
  pane.type('j')
  await pane.shows('Marked 1 of 1')
  expect(pane.server.tmux('display', '-p', '-t', other.id, '#{window_active}')).toBe('1')
})

test('the picker shows the review and the diff of the selected session, also for keys typed ahead', async () => {
  const { sandbox, repository } = shop()
  repository.write('test/cart.test.js', 'rounds()\n')
  addWorked(sandbox, cartSteps(repository.folder), { cwd: repository.folder })
  const pane = shellPane(sandbox)
  pane.run('perch')
  await pane.shows(/1\/1.*concern +its tests failed/s)
  pane.press('C-v', 'd')
  await pane.shows(/── src\/cart.js.*\+Math.round\(sum\)/s)
  pane.type('d')
  await pane.shows(/✗ failed +npm test.*test\/cart.test.js +uncommitted/s)
  pane.press('Escape')
  await pane.shows('Search your sessions')
})
