import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFiles } from '../../../src/features/demo/repository.ts'
import { repositoryAt } from '../../support/git.js'
import { createSandbox } from '../../support/perch.js'

test("git takes the demo's repository and its worktrees for its own", () => {
  const sandbox = createSandbox()
  const [main, linked] = ['shop', 'shop-sign-in'].map((name) => repositoryAt(sandbox, name, { exists: true }))
  // Git sorts a folder as if its name ended in a slash.
  const paths = ['src/z.ts', 'src.md', 'src/a/b.ts', 'src/a-b.ts', 'PLAN.md']
  for (const path of paths) main.write(path, `${path} é\n`)
  commitFiles(main.folder, paths, Date.now()).addWorktree(join(sandbox.home, 'shop-sign-in'), 'sign-in')
  linked.write('src/z.ts', 'changed\n')
  expect(main.git('fsck', '--strict')).toBe('')
  expect(main.git('status', '--porcelain', '--branch')).toBe('## main')
  expect(linked.git('status', '--porcelain', '--branch')).toBe('## sign-in\n M src/z.ts')
  expect(main.git('worktree', 'list')).toContain(linked.folder)
})
