import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { Ignored } from '../../../src/features/board/watch/ignored.ts'
import { readTree } from '../../../src/features/board/watch/tree.ts'
import { RepositoryWatcher } from '../../../src/features/board/watch/watcher.ts'
import { createRepository, eventually } from '../../support/board.js'

// The real watches, but counted, and refused past a budget as the system would.
const system = vi.hoisted(() => ({ budget: 0, watches: new Map() }))
vi.mock('node:fs', async (original) => {
  const fs = await original()
  function watch(path, ...more) {
    if (system.watches.size >= system.budget) throw Object.assign(new Error('no watches'), { code: 'ENOSPC' })
    const watcher = fs.watch(path, ...more)
    system.watches.set(watcher, path)
    return watcher.on('close', () => system.watches.delete(watcher))
  }
  return { ...fs, watch }
})
beforeEach(() => void Object.assign(system, { budget: Number.POSITIVE_INFINITY, watches: new Map() }))

async function watched(files) {
  const repository = createRepository(files)
  const [written, messages] = [new Set(), []]
  // A file saved in the same instant as the start counts as written.
  await new Promise((resolve) => setTimeout(resolve, 30))
  const watcher = new RepositoryWatcher(repository.root, new Ignored(repository.root), {
    platform: process.platform,
    log: (message) => messages.push(message),
    onChange: (changes) => {
      for (const file of changes.written) written.add(file)
    },
  })
  onTestFinished(() => watcher.close())
  await watcher.ready
  async function sees(...files) {
    await eventually(() => [...written].sort()).toEqual(files)
    written.clear()
  }
  return { ...repository, watcher, messages, sees, at: (path) => join(repository.root, path) }
}

describe.each([
  ['with watches', Number.POSITIVE_INFINITY],
  ['by polling', 0],
])('%s', (_, budget) => {
  beforeEach(() => void Object.assign(system, { budget }))

  test('changes, deletions and saves by renaming are seen, but not reads or ignored files', async () => {
    const files = { '.gitignore': '*.log\n', 'a.ts': '', 'b.ts': '', 'c.ts': '', 'read.ts': '' }
    const { write, at, sees } = await watched(files)
    readFileSync(at('read.ts'))
    chmodSync(at('read.ts'), 0o600)
    for (const file of ['debug.log', '.a.ts.swp', 'node_modules/x/index.js', '.git/index', 'a.ts']) write(file)
    rmSync(at('b.ts'))
    renameSync(write('c.ts.tmp.12'), at('c.ts'))
    await sees('a.ts', 'b.ts', 'c.ts')
  })

  test('folders that are made, moved or made again are followed', async () => {
    const { write, at, sees } = await watched({})
    write('a/b/c/one.ts')
    await sees('a/b/c/one.ts')
    renameSync(at('a'), at('z'))
    await sees('a/b/c/one.ts', 'z/b/c/one.ts')
    rmSync(at('z'), { recursive: true })
    write('z/b/c/two.ts')
    await sees('z/b/c/one.ts', 'z/b/c/two.ts')
    write('z/b/c/two.ts')
    await sees('z/b/c/two.ts')
  })

  test('a change to .gitignore takes effect', async () => {
    const { write, sees } = await watched({ '.gitignore': 'old/\n', 'old/a.ts': '', 'new/a.ts': '' })
    write('.gitignore', 'new/\n')
    await sees('.gitignore')
    for (const file of ['new/a.ts', 'old/a.ts']) write(file)
    await sees('old/a.ts')
  })
})

describe.runIf(process.platform === 'linux')('with a watch for each folder', () => {
  test('ignored folders and linked worktrees take no watch', async () => {
    const { root } = await watched({
      ...{ '.gitignore': '\ufeff/target\r\n', 'target/a/b': '', 'node_modules/a/b': '', 'web/target/a': '' },
      ...{ 'web/.gitignore': 'out/\n', 'web/out/a': '', 'out/a': '', '.git/info/exclude': 'mine\n', 'mine/a': '' },
      ...{ 'side/.git': 'gitdir: ../.git/worktrees/side\n', '.git/worktrees/side/commondir': '../..\n' },
    })
    expect([...system.watches.values()].map((path) => relative(root, path)).sort()).toEqual([
      '',
      'out',
      'web',
      'web/target',
    ])
  })

  test('when watches run out later, it gives back its own, polls, and says so once', async () => {
    system.budget = 2
    const { write, sees, watcher, messages } = await watched({ 'src/a.ts': '' })
    expect(watcher.polling).toBe(false)
    for (const file of ['one/a.ts', 'two/a.ts']) write(file)
    await sees('one/a.ts', 'two/a.ts')
    write('src/a.ts')
    await sees('src/a.ts')
    expect([watcher.polling, system.watches.size, messages]).toEqual([true, 0, [expect.stringContaining('polling')]])
  })
})

test('an error on a running watch leads to polling too', async () => {
  const { write, sees, messages } = await watched({ 'src/a.ts': '' })
  for (const each of system.watches.keys()) each.emit('error', Object.assign(new Error('full'), { code: 'ENOSPC' }))
  write('src/a.ts')
  await sees('src/a.ts')
  expect(messages).toEqual([expect.stringContaining('watches ran out')])
})

describe('the tree', () => {
  const treeOf = ({ root }) => readTree(root, new Ignored(root))
  const empty = (count, path) => Object.fromEntries(Array.from({ length: count }, (_, index) => [path(index), '']))
  const size = (nodes) => nodes.reduce((sum, node) => sum + 1 + size(node.children ?? []), 0)

  test('has folders first, and no symlinks or ignored entries', () => {
    const repository = createRepository({ 'B.md': '', 'a.md': '', 'z/x.ts': '', 'dist/x.js': '' })
    symlinkSync(repository.root, join(repository.root, 'loop'))
    const file = (path, name = path) => ({ name, path, dir: false })
    expect(treeOf(repository)).toEqual({
      tree: [{ name: 'z', path: 'z', dir: true, children: [file('z/x.ts', 'x.ts')] }, file('a.md'), file('B.md')],
      ...{ treeTruncated: false, treeAbridged: [] },
    })
  })

  test.each([
    [[], 250, empty(250, (index) => `${index}.ts`)],
    [['folder'], 250, empty(251, (index) => `${index}.ts`)],
    [['entries'], 4000, empty(4000, (index) => `${index % 20}/${index}.ts`)],
    [[], 9, { [`${'d/'.repeat(8)}a.ts`]: '' }],
    [['depth'], 9, { [`${'d/'.repeat(9)}a.ts`]: '' }],
  ])('says %j of a cut, and holds %i entries', (reasons, entries, files) => {
    const { tree, treeTruncated, treeAbridged } = treeOf(createRepository(files))
    expect([treeAbridged, treeTruncated, size(tree)]).toEqual([reasons, reasons.length > 0, entries])
  })

  test('is not cut by an empty folder at the greatest depth', () => {
    const repository = createRepository({})
    mkdirSync(join(repository.root, 'd/'.repeat(9)), { recursive: true })
    expect(treeOf(repository).treeTruncated).toBe(false)
  })
})
