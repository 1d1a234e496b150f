// blame-file.mjs [--keep]: how long `perch blame` takes for a 1,000-line file among 5,000 small sessions. 400 of them
// edited the file, each in a commit of its own, and 400 more wrote a file of that name in other projects.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundle } from '../scripts/lib/checkout.mjs'

const [SESSIONS, EDITORS, OTHERS, LINES, RUNS] = [5000, 400, 400, 1000, 9]
const home = realpathSync(mkdtempSync(join(tmpdir(), 'perch-blame-')))
const shop = join(home, 'shop')
const run = (program, args, input) =>
  execFileSync(program, args, { cwd: shop, env: { PATH: process.env.PATH, HOME: home }, input, maxBuffer: 2 ** 28 })
const perch = (...args) => run(process.execPath, [bundle, ...args])
const timeOf = (index) => Date.UTC(2026, 0, 1) + index * 600_000
const lineOf = (line, version) => (line % 5 === 4 ? '}' : `  const value${line} = compute(items, ${version})`)

function writeSession(index, cwd, name, toolUseResult) {
  const sessionId = `${String(index).padStart(8, '0')}-0000-4000-8000-000000000000`
  const filePath = join(cwd, name)
  const rows = [
    ['user', `Task ${index}`],
    [
      'assistant',
      [
        {
          type: 'tool_use',
          id: `call${index}`,
          name: 'Write',
          input: { file_path: filePath, content: toolUseResult.content },
        },
      ],
    ],
    ['user', [{ type: 'tool_result', tool_use_id: `call${index}`, content: 'ok' }], { filePath, ...toolUseResult }],
  ].map(([type, content, toolUseResult], step) => {
    const timestamp = new Date(timeOf(index) + step * 1000).toISOString()
    return `${JSON.stringify({ type, message: { role: type, content }, timestamp, toolUseResult, cwd, sessionId })}\n`
  })
  writeFileSync(join(home, '.claude/projects/all', `${sessionId}.jsonl`), rows.join(''))
}

function makeHistory() {
  mkdirSync(join(home, '.claude/projects/all'), { recursive: true })
  mkdirSync(shop)
  const lines = Array.from({ length: LINES }, (_, line) => lineOf(line, 0))
  const created = (all) => ({ type: 'create', content: `${all.join('\n')}\n` })
  const commits = []
  for (let index = 0; index < SESSIONS; index++) {
    if (index >= EDITORS + OTHERS) writeSession(index, shop, `src/file${index}.js`, created(lines.slice(0, 20)))
    else if (index >= EDITORS)
      writeSession(index, join(home, `other${index}`), 'src/index.js', created(lines.slice(0, 200)))
    else {
      const start = ((index * 37) % (LINES / 5 - 1)) * 5 + 5
      const added = [0, 1, 2, 3].map((step) => lineOf(start + step, index))
      const removed = lines.splice(start, 4, ...added)
      const hunk = [' }', ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`), ' }']
      const structuredPatch = [{ oldStart: start, oldLines: 6, newStart: start, newLines: 6, lines: hunk }]
      writeSession(index, shop, 'src/index.js', index === 0 ? created(lines) : { structuredPatch })
      const head = `commit refs/heads/main\ncommitter Dev <dev@example.com> ${timeOf(index) / 1000 + 60} +0000\ndata 4\nStep`
      commits.push(`${head}\nM 644 inline src/index.js\ndata <<END\n${lines.join('\n')}\nEND\n`)
    }
  }
  run('git', ['init', '-q', '-b', 'main'])
  run('git', ['fast-import', '--quiet'], commits.join(''))
  run('git', ['reset', '-q', '--hard'])
}

function medianMs(work) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return Math.round(times.sort((a, b) => a - b)[Math.floor(RUNS / 2)])
}

try {
  makeHistory()
  perch('index')
  const lines = JSON.parse(perch('blame', 'src/index.js', '--json'))
  const sessions = new Set(lines.flatMap(({ session }) => session?.id ?? []))
  console.log(`${lines.filter(({ session }) => session).length} lines go to ${sessions.size} sessions`)
  console.log(`perch blame FILE      ${medianMs(() => perch('blame', 'src/index.js', '--json'))} ms`)
  console.log(`perch blame --commit  ${medianMs(() => perch('blame', '--commit', 'HEAD', '--json'))} ms`)
  console.log(`perch find            ${medianMs(() => perch('find', 'task', '--json'))} ms`)
  console.log(`git blame             ${medianMs(() => run('git', ['blame', '-w', 'src/index.js']))} ms`)
} finally {
  if (process.argv.includes('--keep')) console.log(home)
  else rmSync(home, { recursive: true })
}
