// What WSL's own files and programs say, in the forms that microsoft/WSL gives them.
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { describe, expect, onTestFinished, test } from 'vitest'
import { respeller } from '../../src/engine/ingest/other-side.ts'
import { readUnlocked } from '../../src/system/client-database.ts'
import { fileSignature } from '../../src/system/files.ts'
import { describedBy, installedIn, namesIn, processesIn } from '../../src/system/wsl/distributions.ts'
import { drivesAmong } from '../../src/system/wsl/drives.ts'
import { askWindows } from '../../src/system/wsl/windows.ts'
import { createSandbox } from '../support/perch.js'

const GUID = '0b6c1a52-52c7-4a3e-8d51-0f6f4c1d9e11'
const plan9 = (point, path, root = '/') =>
  `9 1 0:9 ${root} ${point} rw,noatime - 9p drvfs rw,dirsync,aname=drvfs;path=${path};uid=1000;symlinkroot=/mnt/,mmap`

test.each([
  ['WSL 1', '9 1 0:9 / /mnt/c rw,noatime - drvfs C:\\134 rw,uid=1000,case=off', '/mnt/c', '/mnt/d'],
  ['WSL 2', plan9('/mnt/c', 'C:\\'), '/mnt/c', '/mnt/d'],
  ['a moved automount root', plan9('/my\\040drives/c', 'C:\\'), '/my drives/c', '/my drives/d'],
  ['drives at the top', plan9('/c', 'C:\\'), '/c', '/d'],
  ['a drive from fstab', plan9('/windows', 'C:'), '/windows', undefined],
  ['virtiofs', `9 1 0:9 / /mnt/c rw - virtiofs ${GUID} rw`, '/mnt/c', '/mnt/d'],
  [
    'virtiofs with one device',
    `8 1 0:9 /${GUID} /run/wsl/virtiofs-mounts/drvfs/${GUID} rw - virtiofs drvfs rw\n9 1 0:9 /${GUID} /mnt/c rw - virtiofs drvfs rw`,
    '/mnt/c',
    '/mnt/d',
  ],
  [
    "Docker's mounts beside them",
    [plan9('/Docker/host', 'C:\\Program Files\\Docker'), plan9('/mnt/c', 'C:\\'), plan9('/mnt/wsl/x', 'C:\\')].join(
      '\n',
    ),
    '/mnt/c',
    '/mnt/d',
  ],
  ['one folder, as in a container', plan9('/app', 'C:\\', '/Users/me/shop'), undefined, undefined],
])('the drives of %s', (_, table, C, D) => {
  const drives = drivesAmong(table, (tag) => (tag === GUID ? 'C:\\' : undefined))
  expect([drives.C, drives.D]).toEqual([C, D])
})

test.each([
  [['Zoë Ng'], 'C:\\Users\\Zoë Ng'],
  [['Zoë Ng', 'zoë ng'], 'C:\\Users\\Zoë Ng'],
  [['Admin', 'Zoë Ng'], null],
  [[], null],
])('with no interop, and the apps of %j on the PATH, the profile is %s', (users, home) => {
  const C = createSandbox().home
  const PATH = ['/usr/bin', ...users.map((user) => `${C}/Users/${user}/AppData/Local/Microsoft/WindowsApps`)].join(':')
  expect(askWindows({ variables: { PATH } }, { C }, { variables: [] }).home).toBe(home)
})

test("the default distribution is first, and container engines' are left out", () => {
  const top = 'HKEY_CURRENT_USER\\Software\\Microsoft\\Windows\\CurrentVersion\\Lxss'
  const names = ['Debian', 'docker-desktop', 'docker-desktop-data', 'Ubuntu-24.04']
  const keys = names.map((name, index) => `${top}\\{${index}}\r\n    DistributionName    REG_SZ    ${name}\r\n`)
  const registry = [`\r\n${top}\r\n    DefaultDistribution    REG_SZ    {3}\r\n`, ...keys].join('\r\n')
  expect(installedIn(registry)).toEqual(['Ubuntu-24.04', 'Debian'])
})

test.each(['utf16le', 'utf8'])('names are read from %s', (encoding) => {
  expect(namesIn(Buffer.from('\ufeffUbuntu-24.04\r\nDebian\r\n', encoding))).toEqual(['Ubuntu-24.04', 'Debian'])
})

test("a distribution's processes are unknown, not gone, when its /proc cannot be read", () => {
  const { home, write } = createSandbox()
  const stat = (pid, name, state) => write(`${pid}/stat`, `${pid} (${name}) ${state} ${'0 '.repeat(18)}55 0`)
  stat(7, 'a) b', 'S')
  stat(8, 'zombie', 'Z')
  expect(processesIn(home)).toBeUndefined()
  stat(1, 'init', 'S')
  expect([7, 8, 9].map(processesIn(home).process)).toEqual([{ name: 'a) b', startTicks: '55' }, undefined, undefined])
})

describe('on Windows', () => {
  const described = (name, ...targets) =>
    describedBy(['/home/me', '/bin/zsh', `\\\\wsl.localhost\\${name}\\`, '/mnt/c/', ...targets].join('\0'), name, {
      folders: ['.a', '.b'],
    })
  const sides = [described('Ubuntu'), described('Debian', '/home/me/.a', '/mnt/c/Users/me/.b')]

  test.each([
    ['\\\\wsl.localhost\\Debian\\home\\me\\.a\\1', '/srv/shop', '\\\\wsl.localhost\\Debian\\srv\\shop', 'Debian'],
    ['\\\\wsl.localhost\\Debian\\home\\me\\.a\\1', '/mnt/c/shop', 'C:\\shop', 'Debian'],
    ['C:\\Users\\me\\.b\\1', '/srv/shop', '\\\\wsl.localhost\\Debian\\srv\\shop', 'Debian'],
    ['C:\\Users\\me\\.a\\1', '/home/me/shop', '\\\\wsl.localhost\\Ubuntu\\home\\me\\shop', 'Ubuntu'],
    ['C:\\Users\\me\\.a\\1', '/workspace', '/workspace', undefined],
    ['C:\\Users\\me\\.a\\1', 'C:\\shop', 'C:\\shop', undefined],
  ])('in %s, the folder %s is %s', (file, recorded, cwd, name) => {
    const { home, write } = createSandbox()
    write('wsl.json', JSON.stringify({ sides }))
    const summary = {}
    expect(respeller(home, file, 'win32')({ type: 'context', cwd: recorded }, summary).cwd).toBe(cwd)
    expect(summary.otherSide).toEqual(name && { name, cwd: recorded })
  })
})

describe('a database whose locks do not reach', () => {
  function written() {
    const path = join(createSandbox().home, 'a.db')
    const writer = new DatabaseSync(path)
    onTestFinished(() => writer.close())
    writer.exec('pragma journal_mode = wal; create table t (n); insert into t values (1)')
    return { path, writer }
  }

  test('is read with its log, and none of its files changes', () => {
    const { path } = written()
    const signature = () =>
      fileSignature(path, `${path}-wal`, `${path}-shm`)
        .split(',')
        .filter((_, at) => at % 4 !== 2)
    const [before, rows] = [signature(), []]
    readUnlocked(path, ({ each }) => each(['n'], 't', ({ n }) => rows.push(n)))
    expect(rows).toEqual([1])
    expect(signature()).toEqual(before)
  })

  test('is not trusted when its writer made a checkpoint meanwhile', () => {
    const { path, writer } = written()
    const read = ({ each }) => each(['n'], 't', () => writer.exec('pragma wal_checkpoint(truncate)'))
    expect(() => readUnlocked(path, read)).toThrow('database is locked')
  })
})
