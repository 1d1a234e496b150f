import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitNamed, GitRefused, git } from '../../src/system/run-git.ts'
import { repositoryAt } from '../support/git.js'
import { createSandbox } from '../support/perch.js'

function setUp(variables = {}) {
  const sandbox = createSandbox()
  const repository = repositoryAt(sandbox, 'shop')
  repository.write('a.txt', 'one\n\ntwo\n')
  repository.write('b.txt', 'same\n')
  const sha = repository.commit('First')
  repository.write('a.txt', 'one\n\nTWO\n')
  utimesSync(join(repository.folder, 'b.txt'), 1000, 1000)
  const env = { home: sandbox.home, platform: process.platform, variables: { ...sandbox.env, ...variables } }
  return { sandbox, repository, sha, env, ask: (...args) => git(env, repository.folder, args) }
}

const QUESTIONS = [['status', '--porcelain'], ['diff'], ['log', '-p', '--format=%s'], ['blame', '-p', '--', 'a.txt']]

test('writes nothing to the repository, and runs nothing that its config names', async () => {
  const { sandbox, repository, ask } = setUp()
  const trace = join(sandbox.home, 'ran')
  repository.write('.git/info/attributes', '* diff=mine filter=my.own\n')
  const keys = ['core.fsmonitor', 'core.pager', 'diff.external', 'diff.mine.textconv', 'diff.mine.command']
  for (const key of [...keys, 'filter.my.own.clean', 'filter.my.own.process']) {
    repository.git('config', key, `touch ${trace}; cat`)
  }
  repository.git('config', 'filter.my.own.required', 'true')
  const before = repository.snapshot()
  for (const question of QUESTIONS) expect(await ask(...question)).toContain('a.txt')
  expect(existsSync(trace)).toBe(false)
  expect(repository.snapshot()).toEqual(before)
})

test("the user's config and git's variables do not change the answer", async () => {
  const { sandbox, repository, env, ask } = setUp()
  const answers = () => Promise.all(QUESTIONS.map(async (each) => (await ask(...each)).replace(/-time \d+/g, '')))
  const plain = await answers()
  const settings = ['color.diff=always', 'diff.noprefix=true', 'diff.suppressBlankEmpty=true', 'diff.orderFile=gone']
  for (const setting of [...settings, 'log.showRoot=false', 'blame.ignoreRevsFile=gone', 'status.branch=true']) {
    repository.git('config', '--global', ...setting.split('='))
  }
  Object.assign(env.variables, { GIT_DIR: sandbox.home, GIT_INDEX_FILE: 'gone', GIT_DIFF_OPTS: '-u0' })
  expect(await answers()).toEqual(plain)
})

test('a partial clone fetches nothing', async () => {
  const { sandbox, repository, env } = setUp()
  repository.git('config', 'uploadpack.allowFilter', 'true')
  repository.git('clone', '--no-checkout', '--filter=blob:none', `file://${repository.folder}`, '../thin')
  const thin = repositoryAt(sandbox, 'thin', { exists: true })
  const before = thin.snapshot()
  await expect(git(env, thin.folder, ['cat-file', 'blob', 'HEAD:a.txt'])).rejects.toThrow(GitRefused)
  expect(thin.snapshot()).toEqual(before)
})

test('takes large output', async () => {
  const { repository, ask } = setUp()
  repository.write('large.txt', 'é\n'.repeat(2_000_000))
  repository.commit('Large')
  expect((await ask('cat-file', 'blob', 'HEAD:large.txt')).length).toBe(4_000_000)
})

test('a revision never passes for a flag, a range or a file', async () => {
  const { repository, env, sha } = setUp()
  const named = (revision) => commitNamed(env, repository.folder, revision)
  for (const revision of ['HEAD', sha.slice(0, 7), ':/First']) expect(await named(revision)).toBe(sha)
  for (const revision of ['--all', '', 'HEAD..HEAD', '^HEAD', 'HEAD:a.txt', 'a.txt', 'a\0']) {
    expect(await named(revision)).toBeUndefined()
  }
})

test('says when there is no git, no folder or no repository', async () => {
  const { sandbox, env } = setUp()
  await expect(setUp({ PATH: sandbox.home }).ask('status')).rejects.toThrow('git is not installed')
  await expect(git(env, join(sandbox.home, 'gone'), ['status'])).rejects.toThrow('no such folder')
  await expect(git(env, sandbox.home, ['log'])).rejects.toThrow('not a git repository')
})
