// Makes a recording of drive/codex-app.sh, in ~/.lab-out/codex-app.
//   hooks    adds a hook that keeps each payload
//   hook     is that hook
//   step STEP ID CWD STATE DETAIL LATE    keeps a checkpoint, with the files, processes and log rows of that moment
//   finish   keeps the files
import fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const { HOME } = process.env
const [ROOT, OUT] = [join(HOME, '.codex'), join(HOME, '.lab-out/codex-app')]
const VARIABLES = /^(PATH|HOME|CODEX_THREAD_ID|CODEX_INTERNAL_ORIGINATOR_OVERRIDE)$/
const TICK_MS = 10

function write(path, content, how = fs.writeFileSync) {
  fs.mkdirSync(dirname(join(OUT, path)), { recursive: true })
  how(join(OUT, path), content)
}
const append = (name, value) => write(`${name}.jsonl`, `${JSON.stringify(value)}\n`, fs.appendFileSync)
const text = (path) => fs.readFileSync(path, 'utf8')
const below = (folder) => {
  const names = fs.existsSync(join(ROOT, folder)) ? fs.readdirSync(join(ROOT, folder), { recursive: true }) : []
  return names.map((name) => join('.codex', folder, name)).filter((path) => /\.(jsonl|lock)$/.test(path))
}
const rollouts = () => [...below('sessions'), ...below('archived_sessions')]

/** Codex's processes, and their children. */
function processes() {
  const bootedAt = Date.now() - Number.parseFloat(text('/proc/uptime')) * 1000
  const all = fs.readdirSync('/proc').flatMap((pid) => {
    try {
      const [, name, rest] = /\((.*)\) (.*)/.exec(text(`/proc/${pid}/stat`))
      const fields = rest.split(' ')
      const variables = text(`/proc/${pid}/environ`)
        .split('\0')
        .map((each) => each.split(/=(.*)/s, 2))
      const files = fs.readdirSync(`/proc/${pid}/fd`).map((each) => fs.readlinkSync(`/proc/${pid}/fd/${each}`))
      return {
        ...{ pid: Number(pid), parent: Number(fields[1]), name, tty: fields[4] === '0' ? null : '/dev/pts/0' },
        startedAt: Math.round(bootedAt + fields[19] * TICK_MS),
        args: text(`/proc/${pid}/cmdline`).split('\0').slice(0, -1),
        cwd: fs.readlinkSync(`/proc/${pid}/cwd`),
        variables: Object.fromEntries(variables.filter(([key]) => VARIABLES.test(key))),
        files: files.filter((path) => /rollout-|\.lock$/.test(path)),
      }
    } catch {
      return [] // No process, or one that has ended meanwhile.
    }
  })
  const own = all.filter(({ name }) => name === 'codex').map(({ pid }) => pid)
  return all.filter(({ pid, parent }) => own.includes(pid) || own.includes(parent))
}

/** Codex drops old rows, so each is kept when it is first seen. */
async function newLogRows() {
  const { DatabaseSync } = await import('@photostructure/sqlite')
  const last = fs.existsSync(join(OUT, 'timeline.jsonl')) && text(join(OUT, 'timeline.jsonl')).trim().split('\n').at(-1)
  const after = last ? JSON.parse(last).logged : 0
  const database = new DatabaseSync(join(ROOT, 'logs_2.sqlite'), { readOnly: true, timeout: 2000 })
  const columns = 'id, ts, ts_nanos, thread_id, process_uuid, feedback_log_body'
  const rows = database
    .prepare(`select ${columns} from logs where id > ? and target != 'feedback_tags' order by id`)
    .all(after)
  for (const row of rows) append('log', row)
  return rows.at(-1)?.id ?? after
}

const commands = {
  hooks() {
    const events =
      'SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse SubagentStart SubagentStop Stop Interrupt'
    const group = {
      hooks: [{ type: 'command', command: `node ${fileURLToPath(import.meta.url)} hook $PPID`, timeout: 3 }],
    }
    const hooks = Object.fromEntries(events.split(' ').map((event) => [event, [group]]))
    fs.writeFileSync(join(ROOT, 'hooks.json'), JSON.stringify({ hooks }))
  },
  hook: (pid) =>
    append('hooks', { at: Math.round(performance.timeOrigin), pid: Number(pid), payload: JSON.parse(text(0)) }),
  async step(step, id, cwd, state, detail, late) {
    const statOf = (path) => fs.statSync(join(HOME, path))
    const moment = {
      sizes: Object.fromEntries(rollouts().map((path) => [path, statOf(path).size])),
      times: Object.fromEntries(
        [...rollouts(), ...below('thread-writer-locks')].map((path) => [path, statOf(path).mtimeMs]),
      ),
      contents: Object.fromEntries(below('thread-writer-locks').map((path) => [path, ''])),
      processes: processes(),
      at: Date.now(),
    }
    append('timeline', { step, id, cwd, state, detail, late: !!late, ...moment, logged: await newLogRows() })
  },
  finish() {
    // Codex's own prose becomes filler of the same length.
    const withoutProse = (lines) =>
      lines.replace(/"(?:[^"\\]|\\.)*"/g, (each) =>
        each.length > 400 ? `"${'x'.repeat(Buffer.byteLength(each) - 2)}"` : each,
      )
    for (const path of rollouts()) write(join('home', path), withoutProse(text(join(HOME, path))))
    const followed = text(join(OUT, 'timeline.jsonl'))
      .trim()
      .split('\n')
      .flatMap((line) => Object.keys(JSON.parse(line).sizes))
    const lastPlace = (path) => rollouts().find((each) => basename(each) === basename(path))
    const moved = Object.fromEntries(
      followed.map((path) => [path, lastPlace(path)]).filter(([from, to]) => from !== to),
    )
    write('expected.json', JSON.stringify({ moved }))
  },
}

const [command, ...args] = process.argv.slice(2)
await commands[command](...args)
