// What init asks of git: to ignore the hooks' files, and what a file was before the note.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withBlock } from '../../../../src/features/board/init/blocks.ts'
import { CONVENTION } from '../../../../src/features/board/init/texts.ts'
import { createSandbox } from '../../../support/perch.js'

function repository() {
  const sandbox = createSandbox()
  const dir = join(sandbox.home, 'shop')
  const write = (name, content) => sandbox.write(join(dir, name), content)
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...words], {
      cwd: dir,
      env: sandbox.env,
      encoding: 'utf8',
    })
  write('web/app.js', '')
  git('init', '-q')
  return {
    ...{ dir, write, git },
    commit: () => git('add', '-A') + git('commit', '-qm', 'work'),
    init: (...words) => expect(sandbox.runWith({ cwd: dir }, 'init', ...words).status).toBe(0),
    read: (name) => readFileSync(join(dir, name), 'utf8'),
  }
}

test('the hooks stay out of git for as long as any folder of the repository has them', () => {
  const { git, init, write, read, commit } = repository()
  write('.git/info/exclude', '*.log')
  commit()
  init('--hooks-only')
  init('--hooks-only', 'web')
  expect(git('status', '--porcelain')).toBe('')
  init('--undo')
  expect(git('status', '--porcelain')).toBe('')
  init('--undo', 'web')
  expect([git('status', '--porcelain', '--ignored'), read('.git/info/exclude')]).toEqual(['', '*.log'])
})

test.each([
  ['no end', false],
  ['', false],
  ['a blank line\r\n\r\n', true],
])('undo gives back %j from git, for a note that perch has no record of', (text, isCommitted) => {
  const { dir, init, write, read, commit } = repository()
  write('AGENTS.md', text)
  commit()
  write('AGENTS.md', withBlock(Buffer.from(text), CONVENTION))
  write('CLAUDE.md', CONVENTION)
  if (isCommitted) commit()
  init('--undo')
  expect([read('AGENTS.md'), existsSync(join(dir, 'CLAUDE.md'))]).toEqual([text, false])
})
