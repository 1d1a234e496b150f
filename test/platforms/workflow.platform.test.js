import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../../scripts/lib/checkout.mjs'
import { tool } from './support/tools.js'

const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).split('\0').slice(0, -1)

test('actionlint finds nothing in the workflow', () => {
  const ran = spawnSync(tool('actionlint/bin/actionlint'), ['.github/workflows/test.yml'], {
    cwd: root,
    encoding: 'utf8',
  })
  expect(ran).toMatchObject({ status: 0, stdout: '', stderr: '' })
})

test('macOS and Windows can check every file out', () => {
  const paths = git('ls-files', '-z')
  const refused = /[<>:"|?*\\]|[ .](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)/i
  // Git for Windows stops at 260 characters, with the checkout's own folder.
  expect(paths.filter((path) => refused.test(path) || path.length > 200)).toEqual([])
  expect(new Set(paths.map((path) => path.normalize().toLowerCase())).size).toBe(paths.length)
  const links = git('ls-files', '-z', '--stage').filter((entry) => entry.startsWith('120000'))
  expect(links).toEqual([])
})

test('each test that Windows skips exists', () => {
  const read = (path) => readFileSync(join(root, path), 'utf8')
  const listed = [...read('test/posix-only.txt').matchAll(/^(test\S+) ?(.*)$/gm)]
  // The first word may come from a table of cases.
  const stale = listed.filter(([, file, words]) => !read(file).includes(words.replace(/^\w+/, '')))
  expect(stale.map(([line]) => line)).toEqual([])
})
