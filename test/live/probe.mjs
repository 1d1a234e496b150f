// probe.mjs CLIENT SCENARIO/STEP CWD STATE [DETAIL]: compares `perch status --json` with what the screen shows.
// Prints one line, adds the result to the tally, and exits 1 on a miss. SESSION and LIMIT are described in lib.sh.
import { spawnSync } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'

const [client, step, cwd, state, detail] = process.argv.slice(2)
const { HOME, PERCH, SESSION, LIMIT, MACOS_STAND_INS } = process.env
const MAX_PROGRAMS = Number(process.env.PROGRAMS ?? 3)

const label = (...words) => words.filter(Boolean).join(' ')
const reasons = ({ id, evidence }) => [id, ...evidence.map(({ source, says }) => `${source}: ${says}`)]
const isUnsure = ({ evidence }) => evidence.some(({ unsure }) => unsure)

/** But for `mount`, whose list all of perch's processes share for a minute. */
function programsOf(pid) {
  const lines = readFileSync(`${MACOS_STAND_INS}/programs.log`, 'utf8').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line)).flatMap(({ by, name }) => (by === pid && name !== 'mount' ? name : []))
}

function judge() {
  const { pid, status, stdout, stderr } = spawnSync(process.execPath, [PERCH, 'status', '--json'], { encoding: 'utf8' })
  if (status !== 0) return { result: 'MISS', got: `exit ${status}`, notes: stderr.split('\n') }
  const started = MACOS_STAND_INS ? programsOf(pid) : []
  if (started.length > MAX_PROGRAMS) return { result: 'MISS', got: `started ${started.join(', ')}`, notes: [] }

  const open = JSON.parse(stdout).sessions.filter(
    (session) => session.client === client && (SESSION ? session.id === SESSION : session.cwd === cwd),
  )
  const [session] = open
  const got = open.map((each) => label(each.state, each.detail, isUnsure(each) && '(unsure)')).join(', ') || 'ended'
  const matches = open.length === 1 && session.state === state && (!detail || session.detail === detail)
  if (state === 'ended' ? !session : matches && session.cwd === cwd) return { result: 'ok', got, notes: [] }
  if (LIMIT && open.length === 1 && isUnsure(session)) return { result: 'limit', got, notes: [LIMIT] }
  return { result: 'MISS', got, notes: open.flatMap(reasons) }
}

const { result, got, notes } = judge()
console.log(label(result.padEnd(5), step.padEnd(36), got, result !== 'ok' && `; the screen: ${label(state, detail)}`))
for (const note of notes) console.log(`      ${note}`)
appendFileSync(`${HOME}/.lab-out/results`, `${result}\n`)
process.exitCode = result === 'MISS' ? 1 : 0
