// Each way of getting perch, from a fresh clone, with an empty home folder and npm cache. These reach the registry.
import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { root } from '../scripts/lib/checkout.mjs'
import { loadRecording } from './support/recordings.js'

vi.setConfig({ testTimeout: 600_000 })

const NETWORK_SETTING = /proxy$|^npm_config_(registry|cafile)$|^NODE_EXTRA_CA_CERTS$|^SSL_CERT_/i
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const scratch = mkdtempSync(join(tmpdir(), 'perch-install-'))
const origin = join(scratch, 'origin')
const recording = loadRecording('claude')

// `npm run` adds this checkout's tools to the PATH, where they would stand in for any that a set-up forgot.
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes(join('node_modules', '.bin')))
  .join(delimiter)

async function run(cwd, [program, ...args], HOME = join(scratch, 'home')) {
  const network = Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name))
  const env = { ...Object.fromEntries(network), PATH, HOME }
  const { stdout } = await promisify(execFile)(program, args, { cwd, env })
  return stdout
}

async function freshClone(name) {
  await run(scratch, ['git', 'clone', '--quiet', origin, name])
  return join(scratch, name)
}

async function installGlobally(name, source) {
  const prefix = join(scratch, name)
  await run(scratch, ['npm', 'install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source])
  return prefix
}

/** Indexing and searching need the worker, the chunks loaded on demand and the native SQLite module. */
async function expectWorking(cwd, perch) {
  expect(await run(cwd, [...perch, '--version'])).toContain(manifest.version)
  const home = mkdtempSync(join(scratch, 'user-'))
  recording.unpack(home)
  const found = JSON.parse(await run(cwd, [...perch, 'find', '--json', '--limit', '100'], home))
  const ids = (sessions) => sessions.map(({ id }) => id).sort()
  expect(ids(found)).toEqual(ids(recording.expected.sessions))
}

// The working tree is committed to a repository of its own, so that changes are tested before they are committed here.
beforeAll(async () => {
  mkdirSync(join(scratch, 'home'))
  for (const path of (await run(root, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split(
    '\0',
  )) {
    if (path && existsSync(join(root, path))) cpSync(join(root, path), join(origin, path))
  }
  await run(origin, ['git', 'init', '--quiet'])
  await run(origin, ['git', 'add', '--all'])
  await run(origin, ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Snapshot'])
})

afterAll(() => rmSync(scratch, { recursive: true, force: true }))

test('npm start sets a fresh clone up, prints only what perch prints, and changes no tracked file', async () => {
  const clone = await freshClone('a folder with spaces')
  await expectWorking(clone, ['npm', 'start', '--silent', '--'])
  expect(await run(clone, ['git', 'status', '--porcelain'])).toBe('')
})

test('npm test sets a fresh clone up', async () => {
  const output = await run(await freshClone('test'), ['npm', 'test', '--', '--no-color', 'recordings/replay'])
  expect(output).toMatch(/Test Files +1 passed/)
})

test('the packed tarball installs globally, and runs with the checkout gone', async () => {
  const clone = await freshClone('pack')
  await run(clone, ['npm', 'pack', '--pack-destination', scratch])
  rmSync(clone, { recursive: true })

  const prefix = await installGlobally('from-tarball', join(scratch, `${manifest.name}-${manifest.version}.tgz`))
  await expectWorking(scratch, [join(prefix, 'bin', 'perch')])
  const installed = readdirSync(join(prefix, 'lib', 'node_modules', manifest.name))
  expect(installed).toContain('LICENSE')
  expect(installed).not.toContain('test')
  expect(readdirSync(join(prefix, 'lib', 'node_modules', manifest.name, 'docs', 'clients'))).toContain('claude.md')
})

test('a git URL installs globally', async () => {
  const prefix = await installGlobally('from-git', `git+${pathToFileURL(origin)}`)
  await expectWorking(scratch, [join(prefix, 'bin', 'perch')])
})

test('the lock file names no registry, so it works with any mirror', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([])
})
