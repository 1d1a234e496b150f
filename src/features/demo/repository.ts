// Makes a folder a git repository of one commit, with linked worktrees. Git's files are written directly, so the demo
// needs no git, and runs none of the user's hooks or templates.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { writeAt } from './actor.ts'

export const MAIN_BRANCH = 'main'

interface Tracked {
  path: string
  text: string
  hash: Buffer
}

export interface Repository {
  addWorktree(folder: string, branch: string): void
}

const FILE_MODE = 0o100644
const sha1 = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest()

/** Commits `paths` as they are now, with the date `at`. They are relative, and in ASCII. */
export function commitFiles(root: string, paths: string[], at: number): Repository {
  const common = join(root, '.git')
  const files = paths.toSorted().map((path) => {
    const text = readFileSync(join(root, path), 'utf8')
    return { path, text, hash: store(common, 'blob', Buffer.from(text)) }
  })
  const signature = `Demo <demo@example.com> ${Math.floor(at / 1000)} +0000`
  const tree = storeTree(common, files).toString('hex')
  const body = `tree ${tree}\nauthor ${signature}\ncommitter ${signature}\n\nThe work so far\n`
  const commit = store(common, 'commit', Buffer.from(body)).toString('hex')

  function checkOut(gitFolder: string, branch: string): void {
    writeAt(join(common, 'refs', 'heads', branch), `${commit}\n`, at)
    writeAt(join(gitFolder, 'HEAD'), `ref: refs/heads/${branch}\n`, at)
    writeFileSync(join(gitFolder, 'index'), indexOf(files))
  }
  writeAt(join(common, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tfilemode = false\n', at)
  checkOut(common, MAIN_BRANCH)
  return {
    addWorktree(folder, branch) {
      const own = join(common, 'worktrees', basename(folder))
      checkOut(own, branch)
      writeAt(join(own, 'commondir'), '../..\n', at)
      writeAt(join(own, 'gitdir'), `${join(folder, '.git')}\n`, at)
      writeAt(join(folder, '.git'), `gitdir: ${own}\n`, at)
      for (const { path, text } of files) writeAt(join(folder, path), text, at)
    },
  }
}

function store(common: string, type: 'blob' | 'tree' | 'commit', content: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content])
  const hash = sha1(bytes)
  const name = hash.toString('hex')
  const path = join(common, 'objects', name.slice(0, 2), name.slice(2))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, deflateSync(bytes))
  return hash
}

/** `files` are sorted by path, which is also git's order for a tree's entries. */
function storeTree(common: string, files: Tracked[]): Buffer {
  const names = new Set(files.map(({ path }) => path.replace(/\/.*/, '')))
  const entries = [...names].flatMap((name) => {
    const file = files.find(({ path }) => path === name)
    if (file) return [Buffer.from(`${FILE_MODE.toString(8)} ${name}\0`), file.hash]
    const within = files.filter(({ path }) => path.startsWith(`${name}/`))
    const below = within.map((each) => ({ ...each, path: each.path.slice(name.length + 1) }))
    return [Buffer.from(`40000 ${name}\0`), storeTree(common, below)]
  })
  return store(common, 'tree', Buffer.concat(entries))
}

/** Where an entry of version 2 keeps what: see gitformat-index(5). */
const ENTRY = { mode: 24, hash: 40, pathLength: 60, path: 62 }

/** Times and sizes are left at zero, so git compares each file's content. */
function indexOf(files: Tracked[]): Buffer {
  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0')
  header.writeUInt32BE(files.length, 8)
  const entries = files.map(({ path, hash }) => {
    const entry = Buffer.alloc(Math.ceil((ENTRY.path + path.length + 1) / 8) * 8)
    entry.writeUInt32BE(FILE_MODE, ENTRY.mode)
    hash.copy(entry, ENTRY.hash)
    entry.writeUInt16BE(path.length, ENTRY.pathLength)
    entry.write(path, ENTRY.path)
    return entry
  })
  const bytes = Buffer.concat([header, ...entries])
  return Buffer.concat([bytes, sha1(bytes)])
}
