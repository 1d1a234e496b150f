// A file or a folder is found however its client spelled it.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { locator } from '../../src/features/board/paths.ts'
import { writersBelow } from '../../src/features/board/sessions.ts'
import { isWithin } from '../../src/model/paths.ts'
import { call, result, typed } from '../support/claude.js'
import { sandboxWith } from '../support/inputs.js'
import { createSandbox } from '../support/perch.js'

const clients = (sessions) => sessions.map(({ client }) => client)

test.each(['at once', 'later'])('a relative write counts once its folder is known, %s', (when) => {
  const sandbox = sandboxWith('gemini-relative-write')
  if (when === 'later') {
    rmSync(`${sandbox.home}/.claude`, { recursive: true })
    expect(clients(sandbox.json('find', '--file', 'docs/note.md'))).toEqual(['gemini'])
    sandbox.write('.claude/projects/shop/a.jsonl', `${JSON.stringify(typed('Hello'))}\n`)
  }
  for (const file of ['docs/note.md', '/home/dev/code/shop/docs']) {
    expect(clients(sandbox.json('find', '--file', file))).toEqual(['gemini'])
  }
  expect(sandbox.json('show', 'bbbbbbbb').filesWritten).toEqual(['/home/dev/code/shop/docs/note.md'])
})

test('a folder that Codex stored in lower case is found as the user spells it', () => {
  expect(clients(sandboxWith('wsl-case').json('find', '--project', '/mnt/c/Users/dev/MyShop'))).toEqual(['codex'])
})

test('case is ignored on a Windows drive under WSL, and nowhere else on Linux', async () => {
  const [sandbox, cwd] = [createSandbox(), '/mnt/c/users/dev/myshop']
  const rows = [typed('Hello', { cwd }), call('w', 'Write', { file_path: `${cwd}/src/Cart.ts` }), result('w', 'ok')]
  sandbox.write('.claude/projects/shop/a.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  for (const file of ['src/Cart.ts', 'MyShop/src', '/mnt/c/Users/dev/MyShop/src/Cart.ts']) {
    expect(clients(sandbox.json('find', '--file', file))).toEqual(['claude'])
  }
  expect(await writersBelow(sandbox.engine(), '/mnt/c/Users/dev/MyShop')).toHaveLength(1)
  expect(locator('/mnt/c/Users/dev/MyShop', `${cwd}/src`)('Cart.ts')).toBe('src/Cart.ts')
  expect(isWithin('/mnt/data/Shop', '/mnt/data/shop/a')).toBe(false)
})
