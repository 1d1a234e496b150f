// Makes a recording of drive/claude-panel.sh.
//   record.mjs checkpoint SCENARIO CWD SESSION STEP STATE [DETAIL]   in the drive: notes how the files stand
//   record.mjs capture SCRATCH FOLDER                                after it: writes what pack-recording.mjs takes
// Run the drive with SCRATCH set, name FOLDER claude-panel, and move the packed file to test/recordings/apps.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const TRANSCRIPT = /\.claude\/projects\/.*\.jsonl$/
const STATUS_FILE = /\.claude\/sessions\/\d+\.json$/
const TASK_RECORD = /\/local_[\w-]+\.json$/
const TIMELINE = '.lab-out/timeline.jsonl'

const filesIn = (home, pattern) =>
  ['.claude', '.config']
    .filter((top) => existsSync(join(home, top)))
    .flatMap((top) => readdirSync(join(home, top), { recursive: true }).map((path) => join(top, path)))
    .filter((path) => pattern.test(path))
const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1)
const byPath = (paths, valueAt) => Object.fromEntries(paths.map((path) => [path, valueAt(path)]))

function checkpoint(scenario, cwd, session, step, state, detail) {
  const home = process.env.HOME
  const lines = byPath(filesIn(home, TRANSCRIPT), (path) => linesOf(join(home, path)).length)
  const contents = byPath([...filesIn(home, STATUS_FILE), ...filesIn(home, TASK_RECORD)], (path) =>
    readFileSync(join(home, path), 'utf8').replace(/linux:[\da-f]{32}/, `linux:${'0'.repeat(32)}`),
  )
  const pids = filesIn(home, STATUS_FILE)
    .map((path) => Number(/(\d+)\.json$/.exec(path)[1]))
    .filter((pid) => existsSync(`/proc/${pid}`))
  const noted = { at: Date.now(), scenario, step, cwd, session, state, detail, pids, lines, contents }
  appendFileSync(join(home, TIMELINE), `${JSON.stringify(noted)}\n`)
}

/** These rows hold the client's own prose for the model, which is not ours to pass on. */
const isKept = (line) => !/^(?:api-request|attachment)/.test(JSON.parse(line).type)
const textOf = (lines) => lines.flatMap((line) => (isKept(line) ? `${line}\n` : [])).join('')

function capture(home, folder) {
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  const transcripts = byPath(filesIn(home, TRANSCRIPT), (path) => linesOf(join(home, path)))
  for (const [path, lines] of Object.entries(transcripts)) write(join('home', path), textOf(lines))
  const timeline = linesOf(join(home, TIMELINE)).map((line) => {
    const { lines, ...noted } = JSON.parse(line)
    const sizeOf = (path) => Buffer.byteLength(textOf(transcripts[path].slice(0, lines[path])))
    return `${JSON.stringify({ ...noted, sizes: byPath(Object.keys(lines), sizeOf) })}\n`
  })
  write('timeline.jsonl', timeline.join(''))
  write('expected.json', '{}')
}

const [command, ...args] = process.argv.slice(2)
;({ checkpoint, capture })[command](...args)
