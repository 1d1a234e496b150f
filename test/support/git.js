// A git repository in a sandbox's home, with commits at times of the test's choosing.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export function repositoryAt(sandbox, name, { exists = false } = {}) {
  const folder = join(sandbox.home, name)
  const gitAt = (at, ...words) => {
    const date = `${Math.floor(at / 1000)} +0000`
    const env = { ...sandbox.env, GIT_CONFIG_NOSYSTEM: '1', GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }
    const identity = ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com']
    return execFileSync('git', [...identity, ...words], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim()
  }
  const git = (...words) => gitAt(Date.now(), ...words)
  mkdirSync(folder, { recursive: true })
  if (!exists) git('init', '-b', 'main')
  return {
    folder,
    git,
    gitAt,
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), text)
    },
    /** Commits everything, and gives the hash. */
    commit(subject, at = Date.now()) {
      git('add', '-A')
      gitAt(at, 'commit', '--allow-empty', '-m', subject)
      return git('rev-parse', 'HEAD')
    },
    /** Every file in it, with its time and content. */
    snapshot: () =>
      readdirSync(folder, { recursive: true }).map((path) => {
        const stat = statSync(join(folder, path))
        return [path, stat.mtimeMs, stat.isFile() && readFileSync(join(folder, path), 'latin1')]
      }),
  }
}
