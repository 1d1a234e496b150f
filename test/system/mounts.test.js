import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parseMountInfo, parseMountOutput, remoteMounts } from '../../src/system/mounts/table.ts'
import { ID, typed } from '../support/claude.js'
import { createSandbox } from '../support/perch.js'

const pointsOf = (mounts) => remoteMounts(mounts).map(({ point, type }) => `${type} ${point}`)

test("Linux's table gives the mounts that depend on a server", () => {
  const table = String.raw`22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
30 22 0:5 / /proc/sys/fs/binfmt_misc rw - autofs systemd-1 rw
40 22 0:40 / /mnt/my\040nas rw shared:7 master:2 - autofs systemd-1 rw
41 40 0:41 / /mnt/my\040nas rw - nfs4 nas:/ rw
42 22 0:42 / /home/dev/box rw - fuse.sshfs box: rw
43 22 0:43 / /mnt/hidden rw - cifs //nas/a rw
44 43 0:44 / /mnt/hidden rw - tmpfs tmpfs rw`
  expect(pointsOf(parseMountInfo(table))).toEqual(['nfs4 /mnt/my nas', 'fuse.sshfs /home/dev/box'])
})

test("macOS's table does too", () => {
  const table = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
devfs on /dev (devfs, local, nobrowse)
//dev@nas/Work on /Volumes/Work (old) (smbfs, nodev, nosuid, mounted by dev)
nas:/a on /System/Volumes/Data/nas (nfs)`
  expect(pointsOf(parseMountOutput(table))).toEqual([
    'smbfs /Volumes/Work (old)',
    'nfs /System/Volumes/Data/nas',
    'nfs /nas',
  ])
})

/** Makes ~/nas a network mount. While ~/down exists it gives no answer, and a call that would block is fatal. */
const NAS = `const fs = require('node:fs')
const [nas, down] = ['nas', 'down'].map((name) => process.env.HOME + '/' + name)
const { existsSync, readFileSync, promises: { statfs } } = fs
for (const name of ['statSync', 'lstatSync', 'readdirSync', 'openSync', 'readlinkSync']) {
  const call = fs[name]
  fs[name] = (path, ...rest) => (String(path).startsWith(nas) && existsSync(down) ? process.exit(99) : call(path, ...rest))
}
fs.readFileSync = (path, ...rest) => (path === '/proc/self/mountinfo' ? '9 1 0:9 / ' + nas + ' rw - nfs nas:/ rw' : readFileSync(path, ...rest))
fs.promises.statfs = async (path) => {
  while (existsSync(down)) await new Promise((resolve) => setTimeout(resolve, 20))
  return statfs(path)
}`

test.runIf(process.platform === 'linux')('a session on a mount that is down is indexed, and placed later', async () => {
  const { home, env, write, json } = createSandbox()
  env.NODE_OPTIONS = `--require ${write('nas.cjs', NAS)}`
  for (const folder of ['.git', 'src']) mkdirSync(join(home, 'nas/shop', folder), { recursive: true })
  symlinkSync('nas/shop', join(home, 'shop'))
  write(`.claude/projects/p/${ID}.jsonl`, `${JSON.stringify(typed('hello', { cwd: join(home, 'shop/src') }))}\n`)
  const down = write('down', '')
  const markers = () => readdirSync(join(env.PERCH_HOME, 'mounts'))
  for (const _ of [1, 2]) expect(json('find')).toMatchObject([{ id: ID, project: 'src', sourceGone: false }])
  expect(markers()).toHaveLength(1)
  rmSync(down)
  await expect.poll(markers, { timeout: 30_000 }).toEqual([])
  expect(json('find')).toMatchObject([{ id: ID, project: 'shop' }])
})

test("a pipe in place of a worktree's files holds nothing up, and local folders start no probe", () => {
  const { home, env, write, json } = createSandbox()
  write('fix/.git', `gitdir: ${home}\n`)
  spawnSync('mkfifo', [join(home, 'commondir')])
  write(`.claude/projects/p/${ID}.jsonl`, `${JSON.stringify(typed('hello', { cwd: join(home, 'fix') }))}\n`)
  expect(json('find')).toMatchObject([{ project: 'fix' }])
  expect(existsSync(join(env.PERCH_HOME, 'mounts'))).toBe(false)
})
