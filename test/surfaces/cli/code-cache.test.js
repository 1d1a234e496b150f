import { execFile } from 'node:child_process'
import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { crc32 } from 'node:zlib'
import { expect, test } from 'vitest'
import { install } from '../../support/packages.js'
import { CLI, createSandbox } from '../../support/perch.js'

const WELL = { status: 0, stderr: '', stdout: expect.stringContaining('"sessions": []') }
const listing = (folder) => readdirSync(folder, { recursive: true }).sort()

function cached(sandbox = createSandbox(), run = sandbox.run) {
  mkdirSync(sandbox.env.PERCH_HOME)
  expect(run('status', '--json')).toMatchObject(WELL)
  const root = join(sandbox.env.PERCH_HOME, 'code-cache')
  const files = listing(root)
    .filter((name) => name.endsWith('.v8'))
    .map((name) => join(root, name))
  expect(files.length).toBeGreaterThan(2)
  return { sandbox, root, files }
}

/** With the right checksum, but V8 would crash on it. */
function poison(file, edit = (header) => header) {
  const entry = readFileSync(file)
  const start = entry.indexOf(0, entry.indexOf(0) + 1) + 1
  const header = Buffer.from(edit(entry.toString('latin1', 0, start)), 'latin1')
  entry.writeUInt32BE(crc32(entry.subarray(start, -4).fill(0xab, 64)), entry.length - 4)
  writeFileSync(file, Buffer.concat([header, entry.subarray(start)]))
}

test('the package holds no bytecode, also after it has run', () => {
  const sandbox = createSandbox()
  const perch = install(sandbox, 'perch', '1.0.0+1')
  const before = listing(dirname(perch.cli))
  cached(sandbox, perch.run)
  expect(listing(dirname(perch.cli))).toEqual(before)
  expect(before.filter((name) => /\.(?!(js|json|txt|html|css|svg|woff2|py|ps1|cs)$)\w+$/.test(name))).toEqual([])
})

test('only status and find add to the cache, and they make no data folder for it', () => {
  const sandbox = createSandbox()
  const runOthers = () => {
    for (const args of [['--version'], ['--help'], ['status', '--help'], ['hook']]) sandbox.run(...args)
  }
  runOthers()
  expect(listing(sandbox.home)).toEqual([])
  mkdirSync(sandbox.env.PERCH_HOME)
  runOthers()
  expect(listing(sandbox.home)).toEqual(['perch-data'])
})

test('a sound entry is used as it is, and is private', () => {
  const { sandbox, files } = cached()
  const stats = () => files.map((file) => statSync(file)).map(({ ino, mtimeMs, mode }) => [ino, mtimeMs, mode & 0o077])
  const before = stats()
  expect(sandbox.run('status', '--json')).toMatchObject(WELL)
  expect(stats()).toEqual(before.map(([ino, time]) => [ino, time, 0]))
})

const rewrite = (change) => (file) => writeFileSync(file, change(readFileSync(file)))
const FAULTS = {
  empty: rewrite(() => ''),
  cut: rewrite((bytes) => bytes.subarray(0, -200)),
  damaged: rewrite((bytes) => bytes.fill(0xab, bytes.length - 400, bytes.length - 100)),
  'from another architecture': (file) => poison(file, (header) => header.replace(`"${process.arch}"`, '"s39"')),
  'from another build of Node': (file) =>
    poison(file, (header) => header.replace(`${statSync(process.execPath).size}`, (size) => Number(size) + 1)),
  'from other code of the same length': (file) => poison(file, (header) => header.replace('const ', 'var   ')),
  'open to others': (file) => [poison(file), chmodSync(file, 0o666)],
  ...(process.getuid?.() === 0 && { "another user's": (file) => [poison(file), chownSync(file, 1, 1)] }),
}

test('an entry that cannot be trusted is passed over and replaced', () => {
  const { sandbox, files } = cached()
  const large = files.filter((file) => /(start|engine)-/.test(file))
  for (const [name, spoil] of Object.entries(FAULTS)) {
    large.forEach(spoil)
    const spoiled = large.map((file) => readFileSync(file))
    expect(sandbox.run('status', '--json'), name).toMatchObject(WELL)
    expect(
      large.map((file, i) => readFileSync(file).equals(spoiled[i])),
      name,
    ).toEqual([false, false])
  }
})

test('an entry is not used under other V8 flags', () => {
  const { sandbox, files } = cached()
  for (const file of files) poison(file)
  expect(sandbox.runWith({ env: { NODE_OPTIONS: '--stack-trace-limit=3' } }, 'status', '--json')).toMatchObject(WELL)
})

test('a cache that cannot be written changes nothing', () => {
  const sandbox = createSandbox()
  sandbox.write('perch-data/code-cache', 'in the way')
  expect(sandbox.run('status', '--json')).toMatchObject(WELL)
})

test('commands that fill it at once leave whole entries, and only a few builds are kept', async () => {
  const sandbox = createSandbox()
  const root = join(sandbox.env.PERCH_HOME, 'code-cache')
  for (let build = 0; build < 6; build++) sandbox.write(join(root, `old-${build}`, 'main.js.v8'), '')
  const status = () => promisify(execFile)(process.execPath, [CLI, 'status', '--json'], { env: sandbox.env })
  await Promise.all([status(), status(), status()])
  expect(sandbox.run('status', '--json')).toMatchObject(WELL)
  expect(readdirSync(root)).toHaveLength(4)
  expect(listing(root).filter((name) => /\.v8\.\d+$/.test(name))).toEqual([])
})
