// `review` and `blame`, on a repository with one long file that many sessions have edited, a commit for each.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { interleave } from '../lib/measure.mjs'
import { amountRow } from '../lib/rows.mjs'

const WRITERS = 200
const LINES_EACH = 5
const HOUR_MS = 3_600_000

/** Claude Code's rows for a session that adds `lines` to a file, after the lines `before`. */
function transcript(sessionId, cwd, filePath, at, before, lines) {
  const context = before.slice(-3)
  const start = before.length - context.length + 1
  const hunk = {
    ...{ oldStart: start, oldLines: context.length, newStart: start, newLines: context.length + lines.length },
    lines: [...context.map((line) => ` ${line}`), ...lines.map((line) => `+${line}`)],
  }
  const input = { file_path: filePath, old_string: context.join('\n'), new_string: [...context, ...lines].join('\n') }
  const rows = [
    ['user', 'Add more rates'],
    ['assistant', [{ type: 'tool_use', id: sessionId, name: 'Edit', input }]],
    [
      'user',
      [{ type: 'tool_result', tool_use_id: sessionId, content: 'Updated' }],
      { filePath, structuredPatch: [hunk] },
    ],
  ]
  const rowOf = ([type, content, toolUseResult]) => ({
    ...{ type, message: { role: type, content }, toolUseResult },
    ...{ uuid: randomUUID(), timestamp: new Date(at).toISOString(), cwd, sessionId, version: '2.1.358' },
  })
  return rows.map((row) => `${JSON.stringify(rowOf(row))}\n`).join('')
}

export default function work({ home, data, perch, perchJson }) {
  const repository = join(home, 'code', 'ledger')
  const file = join(repository, 'index.ts')
  // The history's own folders are links, and stay as they are.
  const root = join(home, 'more-claude')
  const [config, folder] = [join(data, 'config.json'), join(root, 'projects', 'ledger')]
  for (const each of [repository, folder, data]) mkdirSync(each, { recursive: true })
  const git = (at, ...args) => {
    const date = new Date(at).toISOString()
    const env = { PATH: process.env.PATH, HOME: home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }
    execFileSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], { cwd: repository, env })
  }
  git(0, 'init', '-q')

  const written = []
  const writers = Array.from({ length: WRITERS }, (_, writer) => {
    const [id, at] = [randomUUID(), Date.now() - (WRITERS - writer + 1) * HOUR_MS]
    const lines = Array.from(
      { length: LINES_EACH },
      (_, line) => `export const rate${writer}x${line} = rateOf(${line})`,
    )
    writeFileSync(join(folder, `${id}.jsonl`), transcript(id, repository, file, at, written, lines))
    written.push(...lines)
    writeFileSync(file, `${written.join('\n')}\n`)
    git(at + 60_000, 'add', '.')
    git(at + 60_000, 'commit', '-qm', `Add rates ${writer}`)
    return id
  })
  writeFileSync(config, JSON.stringify({ roots: [{ client: 'claude', path: root }] }))

  try {
    const blamed = perchJson('blame', file).map(({ session }) => session?.id)
    if (blamed.join() !== writers.flatMap((id) => Array(LINES_EACH).fill(id)).join()) {
      throw new Error('blame does not give each line to its writer')
    }
    const [longest] = perchJson('find', '--limit', '1000000').sort(
      (a, b) => b.updatedAt - b.startedAt - (a.updatedAt - a.startedAt),
    )
    const times = interleave(5, {
      'blame, 1,000 lines by 200 sessions': perch('blame', file),
      review: perch('review', writers.at(-1)),
      'review, of the longest session': perch('review', longest.id),
    })
    return Object.entries(times).map(([name, { wall }]) => amountRow(name, wall, ' ms', 1000))
  } finally {
    rmSync(config)
    rmSync(root, { recursive: true })
  }
}
