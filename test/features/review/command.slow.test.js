import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { inert } from '../../../src/model/text.ts'
import { CWD, call, reply, result, typed } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { idsOf } from '../../support/sessions.js'
import { addWorked, cartSteps, failed, ran, wrote } from '../../support/worked.js'

test('a review sets what happened beside what was said, also once the transcript is gone', () => {
  const sandbox = createSandbox()
  const { id, path } = addWorked(sandbox, cartSteps())
  const review = sandbox.json('review', id)
  expect(review).toMatchObject({
    ...{ id, unseen: false, failure: null, concerns: [{ kind: 'checkFailed' }] },
    ...{ asked: ['Fix the rounding', 'Add a test too'], promptCount: 2, says: 'All tests pass.' },
    edits: [
      { path: `${CWD}/src/cart.js`, added: 1, removed: 1 },
      { path: `${CWD}/test/cart.test.js`, added: 2, removed: 0 },
    ],
    checks: [
      { command: 'npm run lint', passed: true, editedSince: false },
      { command: 'npm test', passed: false, output: expect.stringContaining('731 !== 730') },
    ],
    commits: [{ sha: '1ebaef3', subject: 'Round the sum' }],
    pullRequests: [{ number: 7, url: 'https://github.com/acme/shop/pull/7' }],
    todos: [{ content: 'Update the docs', status: 'pending' }],
  })
  expect(review).not.toHaveProperty('diffs')
  rmSync(path)
  const { stdout } = sandbox.run('review', id, '--diff')
  expect(stdout).toMatch(/concern +! its tests failed.*says +All tests pass.*✗ failed +npm test.*731 !== 730/s)
  expect(stdout).toMatch(/1ebaef3 +Round the sum.*#7.*Update the docs.*-Math.floor\(sum\)\n\+Math.round\(sum\)/s)
})

test("an earlier turn's reply does not pass for the answer to the last prompt", () => {
  const sandbox = createSandbox()
  const refusal = { ...reply('API Error: 529 Overloaded', 'stop_sequence'), isApiErrorMessage: true }
  const { id } = addWorked(sandbox, [typed('One'), reply('One is done.'), typed('Two'), refusal])
  const { stdout } = sandbox.run('review', id)
  expect(stdout).toMatch(/overloaded.*failed +API Error: 529 Overloaded.*it ran no checks.*no edits/s)
  expect(stdout).not.toContain('One is done')
})

test('a long session fits 80 by 24 in a pipe, and --full has all of it', () => {
  const sandbox = createSandbox()
  const many = (step) => Array.from({ length: 40 }, (_, number) => step(number))
  const { id } = addWorked(sandbox, [
    typed('word '.repeat(300)),
    ...many((number) => wrote(`${CWD}/src/file${number}.js`, 'line\n'.repeat(number + 1))),
    ...many((number) => ran(`pytest file${number}`)),
    reply('said '.repeat(300)),
  ])
  const lines = sandbox.run('review', id).stdout.trimEnd().split('\n')
  expect([lines.length, Math.max(...lines.map((line) => line.length))]).toEqual([22, 80])
  expect(lines.join('\n')).toMatch(/40 files, \+820 -0.*\n.*file39\.js.*… \d+ more/s)
  expect(sandbox.run('review', id, '--full').stdout.match(/file\d+/g)).toHaveLength(80)
})

test('nothing in a diff, a path or an output reaches the terminal as a control, and secrets stay out', () => {
  const sandbox = createSandbox()
  const hostile = 'a\x1b]0;title\x07\x1b[2J\u202eb\x9b1m\rc'
  const { id } = addWorked(sandbox, [
    typed(hostile),
    wrote(`${CWD}/${hostile}\n.js`, `${hostile}\n`),
    wrote(`${CWD}/.env`, 'COLOUR=periwinkle\n'),
    failed('npm test', `Error: ${hostile}`),
    reply(hostile),
  ])
  const outputs = [
    ['review', id, '--diff'],
    ['review', id, '--diff', '--json'],
    ['show', id, '--full'],
    ['show', id, '--full', '--format', 'markdown'],
  ].map((args) => sandbox.run(...args).stdout)
  for (const output of outputs) {
    expect(output).toContain('Error: a')
    expect(inert(output)).toBe(output)
    expect(output).not.toContain('periwinkle')
  }
  expect(outputs[0]).toContain('+a<U+001B>]0;title<U+0007><U+001B>[2J<U+202E>b<U+009B>1m<U+000D>c\n')
  expect(outputs[0]).toMatch(/── \.env +\+1 -0\n\(a new file\)\n.*withheld/)
})

test('with no ref and no terminal, it prints the unseen sessions that are not hidden, and marks nothing', () => {
  const sandbox = createSandbox()
  sandbox.write('perch-data/config.json', '{ "hide": [{ "folder": "/home/dev/code/private" }] }')
  const [shop, blog, hidden] = ['shop', 'blog', 'private', 'busy'].map((project) => agentIn(sandbox, project))
  expect(sandbox.run('review')).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing to review') })
  for (const agent of [blog, shop, hidden]) agent.finish()
  expect(sandbox.run('review').stdout.match(/^✓ done/gm)).toHaveLength(2)
  expect(idsOf(sandbox.json('review')).sort()).toEqual([shop.id, blog.id].sort())
  expect(sandbox.json('review', shop.id)).toMatchObject({ unseen: true, says: 'Finished.' })
  sandbox.run('dismiss', '--all')
  expect(sandbox.json('review')).toEqual([])
})

test('a ref that names no session is an error', () => {
  expect(createSandbox().run('review', 'ffff')).toMatchObject({
    ...{ status: 1, stdout: '' },
    stderr: expect.stringContaining('no session matches'),
  })
})

test('a session that began from an approved plan was asked for the plan', () => {
  const sandbox = createSandbox()
  const plan = { ...typed('Implement the following plan:\n\n# Add tax'), planContent: '# Add tax' }
  const { id } = addWorked(sandbox, [plan, reply('Added.'), typed('commit this'), reply('Done.')])
  expect(sandbox.json('review', id)).toMatchObject({ asked: ['# Add tax', 'commit this'], promptCount: 2 })
  expect(sandbox.json('show', id)).toMatchObject({ firstPrompt: 'commit this', prompts: ['commit this'] })
})

test('where only the text was kept, it says so, and lists the checks and commits as unknown', () => {
  const sandbox = createSandbox()
  const { id, path } = addWorked(sandbox, cartSteps())
  const chat = addWorked(sandbox, [typed('Hello'), reply('Hello.')])
  expect(sandbox.json('review', id).isPartial).toBe(false)
  for (const file of [path, chat.path]) rmSync(file)
  const database = new DatabaseSync(join(sandbox.home, 'perch-data/perch.db'))
  database.exec('DELETE FROM work')
  database.close()
  const { stdout } = sandbox.run('review', id, '--diff')
  expect(stdout).toMatch(/record +results and lines were not kept.*\? unknown +npm test/s)
  expect(stdout).toMatch(/\(tried, result unknown\) Round the sum.*── src\/cart.js\n\(the lines were not kept\)/s)
  expect(sandbox.run('review', chat.id).stdout).toContain('it ran no checks')
})

test('a commit that went to the background is listed once, as unconfirmed', () => {
  const sandbox = createSandbox()
  const inBackground = (id) => [
    call(id, 'Bash', { command: 'git commit -m Tax && git push' }),
    result(id, 'Command running in background with ID: b1', {}, { backgroundTaskId: 'b1' }),
  ]
  const steps = [typed('Go'), failed('git commit -m No', 'lint failed'), inBackground('a'), inBackground('b')]
  const { commits } = sandbox.json('review', addWorked(sandbox, steps).id)
  expect(commits).toMatchObject([{ sha: null, subject: 'Tax', status: 'unconfirmed' }])
})

test('removed files are listed, and tidying up does not outdate a check', () => {
  const sandbox = createSandbox()
  const reviewAfter = (command) => {
    const steps = [typed('Go'), wrote(`${CWD}/try.js`, '1\n'), ran('npm test'), ran(command), reply('Done.')]
    const { edits, checks, concerns } = sandbox.json('review', addWorked(sandbox, steps).id)
    const deleted = edits.flatMap(({ path, isDeleted }) => (isDeleted ? path.slice(CWD.length + 1) : []))
    return [deleted, checks[0].editedSince, concerns.some(({ kind }) => kind === 'editedSinceCheck')]
  }
  expect(reviewAfter('rm try.js tmp/a.js a.log /var/a.js')).toEqual([['try.js'], false, false])
  expect(reviewAfter('rm src/side.js')).toEqual([['src/side.js'], true, false])
  expect(reviewAfter('git rm src/side.js')).toEqual([['src/side.js'], true, true])
})

test('a pull request that was there already is not opened, whatever the client says', () => {
  const sandbox = createSandbox()
  const url = 'https://github.com/acme/shop/pull/7'
  const stdout = `a pull request for branch "tax" into branch "main" already exists:\n${url}`
  const { id } = addWorked(sandbox, [
    typed('Go'),
    call('a', 'Bash', { command: 'gh pr create --fill 2>&1 | tail -3' }),
    result('a', stdout, {}, { stdout, gitOperation: { pr: { number: 7, url, action: 'created' } } }),
  ])
  expect(sandbox.json('review', id).pullRequests).toEqual([])
})

test('with no repository to ask, the record tells that a commit was amended', () => {
  const sandbox = createSandbox()
  const steps = [ran('git commit -m A', '[main aaaaaaa] A'), ran('git commit --amend -m B', '[main bbbbbbb] B')]
  const { id } = addWorked(sandbox, [typed('Go'), ...steps])
  expect(sandbox.run('review', id).stdout).toMatch(/bbbbbbb {2}B\n +aaaaaaa {2}\(amended since\) A/)
})
