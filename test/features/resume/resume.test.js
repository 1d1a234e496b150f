import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commandLine, quotePosix } from '../../../src/model/shell.ts'
import { AT } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, claudeText, DAY, idOf } from '../../support/sessions.js'

/** With stand-ins for the clients, which print where and how they were started. */
function withClients(folder = 'shop') {
  const sandbox = createSandbox()
  for (const name of ['claude', 'codex'])
    chmodSync(
      sandbox.write(`bin/${name}`, `#!/bin/sh\npwd -P\necho ${name} "$@" $CLAUDE_CONFIG_DIR\nexit $FAIL\n`),
      0o755,
    )
  sandbox.env.PATH = join(sandbox.home, 'bin') + delimiter + sandbox.env.PATH
  const cwd = join(sandbox.home, folder)
  mkdirSync(cwd)
  return { sandbox, cwd }
}

const failure = (message) => ({ status: 1, stdout: '', stderr: expect.stringContaining(message) })

test("resume runs the client in the session's folder, and exits as it does", () => {
  const { sandbox, cwd } = withClients()
  const [claude, codex] = [addClaude(sandbox, { cwd }), addCodex(sandbox, { cwd, prompt: 'feed the walrus' })]
  expect(sandbox.run('resume', claude.id)).toMatchObject({
    status: 0,
    stdout: `${cwd}\nclaude --resume ${claude.id}\n`,
  })
  expect(sandbox.run('resume', 'feed', 'walrus').stdout).toBe(`${cwd}\ncodex resume ${codex.id}\n`)
  expect(sandbox.runWith({ env: { FAIL: '7' } }, 'resume', codex.id).status).toBe(7)
})

test('new starts the client that is named, or the one used last, in the folder that is named, or here', () => {
  const { sandbox, cwd } = withClients()
  addClaude(sandbox, { at: AT - DAY })
  addCodex(sandbox)
  expect(sandbox.run('new', 'Claude', 'shop').stdout).toBe(`${cwd}\nclaude\n`)
  expect(sandbox.run('new', 'shop').stdout).toBe(`${cwd}\ncodex\n`)
  expect(sandbox.run('new').stdout).toBe(`${sandbox.home}\ncodex\n`)
  expect(sandbox.run('new', 'claude', 'nowhere')).toMatchObject(failure('there is no folder'))
  expect(sandbox.run('new', 'cluade')).toMatchObject({ status: 2, stderr: expect.stringContaining('no client') })
  expect(sandbox.run('new', '--in', 'pocket')).toMatchObject({ status: 2, stdout: '' })
})

test('a session that is open out of reach gets no second copy', () => {
  const { sandbox } = withClients()
  expect(sandbox.run('resume', agentIn(sandbox, 'shop').id)).toMatchObject(failure('no second copy'))
})

test('nor does one that was dismissed as ended, while its process lives', () => {
  const { sandbox, cwd } = withClients()
  const { id, pid } = agentIn(sandbox, 'shop')
  expect(sandbox.run('dismiss', id, '--ended').status).toBe(0)
  const stderr = expect.stringMatching(new RegExp(`process ${pid} .*no second copy.*claude --resume '?${id}`))
  expect(sandbox.run('resume', id, '--dir', cwd)).toMatchObject({ status: 1, stdout: '', stderr })
  rmSync(join(sandbox.home, `.claude/sessions/${pid}.json`))
  expect(sandbox.run('resume', id, '--dir', cwd).stdout).toContain(`claude --resume ${id}`)
})

test('an ambiguous query runs nothing, and lists candidates to choose by number', () => {
  const { sandbox, cwd } = withClients()
  addClaude(sandbox, { cwd, prompt: 'walrus one' })
  const { id } = addClaude(sandbox, { cwd, prompt: 'walrus two', at: AT - DAY })
  const result = sandbox.run('resume', 'walrus')
  expect(result).toMatchObject(failure('more than one session'))
  expect(result.stderr).toMatch(/\[1\].*walrus one.*\[2\].*walrus two/s)
  expect(sandbox.run('resume', '2').stdout).toContain(id)
})

test('a whole title is not ambiguous', () => {
  const { sandbox, cwd } = withClients()
  const [{ id }] = ['Walrus', 'Walrus again'].map((title) => addClaude(sandbox, { cwd, title }))
  expect(sandbox.run('resume', 'walrus').stdout).toContain(id)
})

test.each([
  ['a typo', 'walrsu'],
  ['some of the words', 'feed walrus xylophone'],
])('a session that matches only by %s is offered, not started', (_, query) => {
  const { sandbox, cwd } = withClients()
  const { id } = addClaude(sandbox, { cwd, prompt: 'feed the walrus' })
  expect(sandbox.run('resume', query)).toMatchObject(failure('exactly'))
  expect(sandbox.run('resume', '1').stdout).toContain(id)
})

test('a missing folder, transcript or client is named, and nothing runs', () => {
  const { sandbox, cwd } = withClients()
  const { id, path } = addClaude(sandbox, { cwd })
  expect(sandbox.run('resume', 'xylophone')).toMatchObject(failure('no session matches'))
  expect(sandbox.runWith({ env: { PATH: cwd } }, 'resume', id)).toMatchObject(failure('not installed'))
  rmSync(cwd, { recursive: true })
  expect(sandbox.run('resume', id)).toMatchObject(failure(`perch resume ${id} --dir FOLDER`))
  expect(sandbox.run('resume', id, '--dir', 'nowhere')).toMatchObject(failure('there is no folder'))
  expect(sandbox.run('resume', id, '--dir', '~').stdout).toBe(`${sandbox.home}\nclaude --resume ${id}\n`)
  rmSync(path)
  expect(sandbox.run('resume', id)).toMatchObject(failure('no longer has its transcript'))
})

test("a session from another of the client's folders is resumed with that folder", () => {
  const { sandbox, cwd } = withClients()
  const [id, root] = [idOf(999), join(sandbox.home, 'work')]
  sandbox.write(`work/projects/shop/${id}.jsonl`, claudeText({ id, cwd }))
  sandbox.runWith({ env: { CLAUDE_CONFIG_DIR: root } }, 'index')
  expect(sandbox.run('resume', id).stdout).toBe(`${cwd}\nclaude --resume ${id} ${root}\n`)
})

test('--print runs nothing, and its command works whatever the folder is called', () => {
  const { sandbox, cwd } = withClients('it\'s "$(echo a)" `b` \\ *; 店\n\x1b[1m')
  const { id } = addClaude(sandbox, { cwd })
  const { stdout } = sandbox.run('resume', id, '--print')
  expect(stdout).toBe(`${sandbox.json('show', id).resume}\n`)
  const ran = execFileSync('sh', ['-c', stdout], { env: sandbox.env, cwd: sandbox.home, encoding: 'utf8' })
  expect(ran).toBe(`${cwd}\nclaude --resume ${id}\n`)
})

test('sh reads any quoted text back as one word', () => {
  const special = fc.constantFrom(...'\'"\\$`!*?~#&;|(){}% \n\r\t\x1b\x7f\x85\u202e7')
  const unit = fc.oneof(special, fc.string({ unit: 'binary', maxLength: 1 }))
  const word = fc.string({ unit }).filter((text) => !text.includes('\0'))
  const { home, env } = createSandbox()
  fc.assert(
    fc.property(fc.array(word, { minLength: 10, maxLength: 20 }), (words) => {
      const script = `printf '%s\\0' ${words.map(quotePosix).join(' ')}`
      expect(execFileSync('sh', ['-c', script], { cwd: home, env, encoding: 'utf8' })).toBe(`${words.join('\0')}\0`)
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('on Windows the command is for PowerShell', () => {
  expect(commandLine({ cwd: "C:\\it's [x]", argv: ['codex', 'resume', 'a1'], variables: {} }, 'win32')).toBe(
    "Set-Location -LiteralPath 'C:\\it''s [x]'; if ($?) { codex resume 'a1' }",
  )
})
